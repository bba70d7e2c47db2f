"""A made-up lender's core. It stores nothing, so every replica gives the same answers: its ids
carry a check of whose they are, and a contract's id follows from its idempotency key."""

import hashlib
import secrets
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from tool_definitions.consignado.pricing import Loan, cents

Body = dict[str, Any]


@dataclass(frozen=True)
class Customer:
    ref: str
    phone: str
    cpf: str
    margin: Decimal
    """The largest instalment that their pay allows."""
    blocked: str | None = None


CUSTOMERS = (
    # This CPF's check digits are wrong, and no other core is ever asked about it.
    Customer("cust_tok_302556", "+5511999999999", "11122233344", Decimal("567.35")),
    Customer("cust_tok_302557", "+5511999999999", "11144477735", Decimal("1200")),
    Customer("cust_tok_418730", "+5511988887777", "12345678909", Decimal("150")),
    Customer("cust_tok_550912", "+5511977776666", "11122233396", Decimal(0), "BENEFIT_BLOCKED"),
)

_MONTHLY_RATE = Decimal("0.018")
_SMALLEST_LOAN = 100
# Each offer's months, and the share of the request that it lends.
_TERMS = {"offer-1": (24, Decimal(1)), "offer-2": (36, Decimal("0.9"))}
_LINK_LIFETIME = timedelta(hours=24)
_ZONE = ZoneInfo("America/Sao_Paulo")


def create(_: object = None) -> Starlette:
    one = "/v1/customers/{ref}"
    return Starlette(
        routes=[
            _route("POST", "/v1/customers/lookup", _lookup),
            _route("POST", "/v1/customers/identify", _identify),
            _route("GET", one, lambda request, _: {"customerRef": _customer(request).ref}),
            _route("POST", f"{one}/eligibility", _eligibility),
            _route("POST", f"{one}/offers", _offers),
            _route("POST", f"{one}/contracts", _contract),
            _route("GET", one + "/contracts/{id}/formalization", _formalization),
        ]
    )


def _route(method: str, path: str, answer: Callable[[Request, Body], Body]) -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            body = await request.json() if method == "POST" else {}
            return JSONResponse(answer(request, body))
        except (KeyError, TypeError, ValueError, ArithmeticError):
            raise HTTPException(422) from None

    return Route(path, endpoint, methods=[method])


def _lookup(_: Request, body: Body) -> Body:
    match [customer for customer in CUSTOMERS if customer.phone == body["phone"]]:
        case []:
            return {"found": False, "reasonCode": "INVALID_PHONE"}
        case [only]:
            return {"found": True, "needsCpf": False, "customerRef": only.ref}
    return {"found": True, "needsCpf": True}


def _identify(_: Request, body: Body) -> Body:
    cpf = body["cpf"]
    phone = body.get("phone")
    if phone:
        found = [one for one in CUSTOMERS if one.phone == phone and one.cpf.endswith(cpf)]
    else:
        found = [one for one in CUSTOMERS if one.cpf == cpf]
    if len(found) == 1:
        return {"resolved": True, "customerRef": found[0].ref}
    return {"resolved": False, "reasonCode": "CPF_MISMATCH"}


def _eligibility(request: Request, _: Body) -> Body:
    customer = _customer(request)
    if customer.blocked:
        return {"eligible": False, "reasonCode": customer.blocked}
    return {
        "eligible": True,
        "eligibilityId": _id("eligibility", customer, secrets.token_bytes(10)),
    }


def _offers(request: Request, body: Body) -> Body:
    customer = _customer(request)
    _check_id(body["eligibilityId"], "eligibility", customer)
    return {"offers": offers_for(customer, body["requestedAmount"], datetime.now(_ZONE).date())}


def _contract(request: Request, body: Body) -> Body:
    customer = _customer(request)
    offer = body["offer"]
    today = datetime.now(_ZONE).date()
    _check_id(body["eligibilityId"], "eligibility", customer)
    days = (today, today - timedelta(days=1))
    is_current = any(offer in offers_for(customer, offer["requestedAmount"], day) for day in days)
    if not (is_current and body["consent"]["via"]):
        raise HTTPException(422)
    seed = hashlib.sha256(request.headers["idempotency-key"].encode()).digest()[:10]
    return {"contractId": _id("contract", customer, seed), "status": "PENDING_VIDEO"}


def _formalization(request: Request, _: Body) -> Body:
    contract_id = request.path_params["id"]
    _check_id(contract_id, "contract", _customer(request))
    return {
        "formalizationUrl": f"https://video.plataforma.local/{contract_id}",
        "expiresAt": f"{datetime.now(UTC) + _LINK_LIFETIME:%Y-%m-%dT%H:%M:%SZ}",
    }


def offers_for(customer: Customer, requested: float, today: date) -> list[Body]:
    offers = []
    for offer_id, (months, share) in _TERMS.items():
        loan = Loan(cents(Decimal(str(requested)) * share), months, _MONTHLY_RATE, today)
        if loan.instalment > customer.margin:
            # Rounded down to tens, which leaves the instalment under the margin.
            within = (loan.net * (customer.margin - 1) / loan.instalment) // 10 * 10
            loan = Loan(within, months, _MONTHLY_RATE, today)
        if loan.net >= _SMALLEST_LOAN:
            offers.append({"offerId": offer_id, "requestedAmount": requested, **_terms(loan)})
    return offers


def _terms(loan: Loan) -> Body:
    return {
        "approvedAmount": float(loan.net),
        "installments": loan.months,
        "installmentAmount": float(loan.instalment),
        "monthlyRate": float(loan.monthly_rate * 100),
        "annualCet": float(loan.annual_cet),
        "iof": float(loan.iof),
        "totalAmount": float(loan.instalment * loan.months),
        "firstDueDate": loan.due_dates[0].isoformat(),
    }


def _customer(request: Request) -> Customer:
    for customer in CUSTOMERS:
        if customer.ref == request.path_params["ref"]:
            return customer
    raise HTTPException(404)


def _id(kind: str, customer: Customer, seed: bytes) -> str:
    check = hashlib.sha256(seed + f"{kind} {customer.ref}".encode()).digest()[:6]
    return str(uuid.UUID(bytes=seed + check))


def _check_id(given: str, kind: str, customer: Customer) -> None:
    if given != _id(kind, customer, uuid.UUID(given).bytes[:10]):
        raise HTTPException(404)
