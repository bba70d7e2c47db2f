"""A made-up CRM. It checks each caller's token or JWT, and `GET /calls` tells who called."""

import secrets
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

import jwt
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

TOKEN = "exemplo-token-do-crm"  # noqa: S105
AUDIENCE = "acme-crm"

_USERS = {
    "42": {"name": "Padaria Estrela", "email": "compras@estrela.example", "tier": "ouro"},
    "77": {"name": "Oficina Horizonte", "email": "contato@horizonte.example", "tier": "prata"},
}
_ORDERS: list[dict[str, Any]] = [
    {"id": id_, "customer": customer, "status": status, "total": total, "created_at": day}
    for id_, customer, status, total, day in [
        ("1007", "42", "shipped", 2310.0, "2026-09-14"),
        ("1023", "42", "paid", 875.5, "2026-10-02"),
        ("1041", "42", "open", 1290.0, "2026-11-09"),
        ("1056", "42", "open", 349.9, "2026-11-21"),
        ("1072", "77", "paid", 5600.0, "2026-12-01"),
        ("1098", "42", "open", 4120.75, "2026-12-15"),
    ]
]
_REMEMBERED = 1000


def create(public_keys: Callable[[], Awaitable[dict[str, Any]]]) -> Starlette:
    calls: deque[dict[str, str]] = deque(maxlen=_REMEMBERED)

    def route(method: str, path: str, answer: Callable[[Request], Awaitable[Any]]) -> Route:
        async def endpoint(request: Request) -> Response:
            token = request.headers.get("authorization", "").removeprefix("Bearer ")
            caller = "service" if token == TOKEN else _subject(token, await public_keys())
            calls.append({"caller": caller, "method": method, "path": path})
            return JSONResponse(await answer(request))

        return Route(path, endpoint, methods=[method])

    async def list_calls(_: Request) -> Any:
        return {"data": list(calls)}

    return Starlette(
        routes=[
            route("GET", "/v2/orders", _orders),
            route("GET", "/v2/users/{id:path}", _user),
            route("POST", "/v2/email/send", _send_email),
            route("GET", "/calls", list_calls),
        ]
    )


def _subject(token: str, key_set: dict[str, Any]) -> str:
    try:
        key = jwt.PyJWKSet.from_dict(key_set)[jwt.get_unverified_header(token)["kid"]]
        required = {"require": ["sub", "iss", "iat", "exp"]}
        return str(jwt.decode(token, key, ["RS256"], required, audience=AUDIENCE)["sub"])  # type: ignore[arg-type]
    except (jwt.PyJWTError, KeyError):
        raise HTTPException(401) from None


async def _orders(request: Request) -> Any:
    query = request.query_params
    status = query.get("status", "open")
    limit = query.get("limit", "20")
    if "customer" not in query or not limit.isdecimal():
        raise HTTPException(422)
    found = [
        o for o in _ORDERS if o["customer"] == query["customer"] and status in (o["status"], "all")
    ]
    return {"data": found[: int(limit)]}


async def _user(request: Request) -> Any:
    user_id = request.path_params["id"]
    if user_id not in _USERS:
        raise HTTPException(404)
    bought = sum(o["total"] for o in _ORDERS if o["customer"] == user_id and o["status"] != "open")
    # A real CRM has fields like the last, which no tool declares and no caller should get.
    return {
        "id": user_id,
        **_USERS[user_id],
        "lifetime_value": bought,
        "internal_notes": "restrito",
    }


async def _send_email(request: Request) -> Any:
    mail = await request.json()
    if not all(isinstance(mail.get(field), str) for field in ("to", "subject", "body")):
        raise HTTPException(422)
    return {"id": f"msg_{request.headers.get('idempotency-key') or secrets.token_hex(16)}"}
