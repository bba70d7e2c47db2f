"""How a business number stands at Meta: what a new account may still lack."""

from dataclasses import dataclass, field

from channel_bridge.simulator.handsets import Node
from channel_bridge.simulator.limits import MetaError

APP_ID = "100000000000001"


@dataclass
class Standing:
    token_has_rights: bool = True
    is_registered: bool = True
    has_payment_method: bool = True
    is_verified: bool = True
    subscribed_apps: tuple[str, ...] = (APP_ID,)
    barred_countries: tuple[str, ...] = ()
    """By calling code."""
    test_recipients: dict[str, str] = field(default_factory=dict)
    """A test number's allow-list: each phone as it was typed there, and its WhatsApp id."""

    def recipient(self, to: str) -> str:
        """The WhatsApp id that a message to this phone reaches."""
        if not self.is_registered:
            raise MetaError(133010, "Account not registered.")
        # With no plus sign, a phone is taken to be of the business's own country.
        phone = to.removeprefix("+") if to.startswith(("+", "55")) else f"55{to}"
        if phone.startswith(self.barred_countries):
            raise MetaError(130497, "The account may not message users in this country.")
        if self.test_recipients and phone not in self.test_recipients:
            raise MetaError(131030, "Recipient phone number not in allowed list.")
        return self.test_recipients.get(phone, phone)

    def health(self, number: str, business_account_id: str) -> Node:
        phone = _entity("PHONE_NUMBER", number)
        account = _entity("WABA", business_account_id)
        business = _entity("BUSINESS", "100000000000002")
        # Meta lists what keeps a number from taking calls beside what keeps it from sending.
        phone["errors"] = [_error(138024, "Calling over SIP is not enabled.", "Configure SIP.")]
        if not self.is_registered:
            phone["can_send_message"] = "BLOCKED"
            phone["errors"].append(_error(141000, "The number is not registered.", "Register it."))
        if not self.has_payment_method:
            account["can_send_message"] = "BLOCKED"
            account["errors"] = [_error(141006, "The payment method has an error.", "Add one.")]
        if not self.is_verified:
            business["can_send_message"] = "LIMITED"
            business["errors"] = [_error(141010, "The business is not verified.", "Verify it.")]
        entities = [phone, account, business, _entity("APP", APP_ID)]
        states = [entity["can_send_message"] for entity in entities]
        worst = min(states, key=["BLOCKED", "LIMITED", "AVAILABLE"].index)
        return {"can_send_message": worst, "entities": entities}


def _entity(kind: str, id_: str) -> Node:
    return {"entity_type": kind, "id": id_, "can_send_message": "AVAILABLE"}


def _error(code: int, description: str, solution: str) -> Node:
    return {"error_code": code, "error_description": description, "possible_solution": solution}
