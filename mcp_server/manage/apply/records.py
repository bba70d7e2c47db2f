"""The stored records, and a plan for them."""

from dataclasses import dataclass, field
from uuid import UUID

from mcp_server.auth.accounts import Account
from mcp_server.auth.credentials import Credential
from mcp_server.auth.oauth.clients import Client
from mcp_server.auth.people import Person
from mcp_server.manage.matching import IdentityKey, identity_keys
from shared.tenants.tenant import Tenant
from shared.text.words import did_you_mean


@dataclass(kw_only=True)
class Records:
    tenants: dict[str, Tenant]
    people: dict[UUID, Person] = field(default_factory=dict)
    credentials: dict[str, Credential] = field(default_factory=dict)
    accounts: dict[str, Account] = field(default_factory=dict)
    clients: dict[str, Client] = field(default_factory=dict)
    retired_hashes: set[bytes] = field(default_factory=set)

    def copy(self) -> "Records":
        return Records(**{name: records.copy() for name, records in vars(self).items()})

    def owners(self) -> dict[IdentityKey, UUID]:
        return {key: person.id for person in self.people.values() for key in identity_keys(person)}


@dataclass
class Plan:
    """The records as they would stand. Usable only if there are no `faults`."""

    after: Records
    faults: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    names: dict[UUID, str] = field(default_factory=dict)
    """How the file names each of its people."""

    def refuse_repeats(self, section: str, key: str, values: list[str]) -> None:
        first: dict[str, int] = {}
        for index, value in enumerate(values):
            if first.setdefault(value, index) != index:
                self.faults.append(f"{section}[{index}].{key}: is in {section}[{first[value]}] too")

    def require_tenant(self, at: str, tenant_id: str) -> None:
        if tenant_id not in self.after.tenants:
            known = list(self.after.tenants)
            hint = did_you_mean(tenant_id, known) if known else "Add it under `tenants`."
            self.faults.append(f"{at}: unknown tenant {tenant_id!r}. {hint}")
