"""Linking a person to the business-scoped id from which they send their one-time code."""

from datetime import timedelta

from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from mcp_server.audit import Entry
from mcp_server.people import Person
from mcp_server.services import Services
from shared.db.store import Store
from shared.identities import BUSINESS_SCOPED_ID, WHATSAPP, match_key
from shared.text.link_codes import PATH, new_code
from shared.web.requests import NO_TOKEN, Routes, read_body, refusals_as_json, token_in
from shared.web.sender_tokens import Sender, verify_sender
from shared.wire import CallError, ErrorCode

CODE_HOURS = 72

_TRIES_PER_MINUTE = 5
_MAX_BODY_BYTES = 1024


class _Claim(BaseModel):
    code: str


async def issue_code(store: Store, person: Person) -> str:
    """Voids the person's earlier code. A link that they have lasts until this one is used."""
    code = new_code()
    channel, user_id = min(person.identities, key=lambda pair: (pair[0] != WHATSAPP, pair))
    await store.db.execute(
        """
        INSERT INTO links (person_id, tenant_id, match_key, code_key, expires_at)
        VALUES (%(person)s, %(tenant)s, %(phone)s, %(code)s, now() + %(lifetime)s)
        ON CONFLICT (person_id) DO UPDATE SET
            match_key = excluded.match_key, code_key = excluded.code_key,
            expires_at = excluded.expires_at, used_in = NULL,
            scoped_id = CASE WHEN links.match_key = excluded.match_key THEN links.scoped_id END
        """,
        {
            "person": person.id,
            "tenant": person.tenant_id,
            "phone": match_key(channel, user_id),
            "code": store.keyring.fingerprint(code, tenant_id=person.tenant_id),
            "lifetime": timedelta(hours=CODE_HOURS),
        },
    )
    return code


async def linked_id(store: Store, person: Person) -> str | None:
    sql = "SELECT scoped_id FROM current_links WHERE person_id = %(person)s"
    row = await store.db.one(sql, {"person": person.id})
    return row["scoped_id"] if row else None


async def is_linked(store: Store, person: Person) -> bool:
    return await linked_id(store, person) is not None


async def unlink(store: Store, person: Person) -> None:
    await store.db.execute("DELETE FROM links WHERE person_id = %(person)s", {"person": person.id})


def link_routes(services: Services) -> Routes:
    audit = services.gate.audit

    async def link(request: Request) -> Response:
        token = token_in(request.headers) or ""
        sender = verify_sender(token, services.store.keyring.sender_token_key)
        if sender is None:
            raise CallError(ErrorCode.UNAUTHENTICATED, NO_TOKEN)
        try:
            claim = _Claim.model_validate_json(await read_body(request, max_bytes=_MAX_BODY_BYTES))
        except ValidationError:
            raise CallError(ErrorCode.INVALID_ARGUMENTS, "Send {code}, as JSON.") from None
        who = f"conversation:{sender.conversation_id}"
        if await services.rate_limits.seconds_to_wait(f"link:{who}", per_minute=_TRIES_PER_MINUTE):
            raise CallError(ErrorCode.RATE_LIMITED, "Too many codes. Try again in a minute.")
        entry = Entry(sender.trace_id, who, sender.tenant_id, None, tool="link")
        person = await _redeem(services, sender, claim.code)
        entry.person_id = person.id if person else None
        await audit.record(entry, "ok" if person else ErrorCode.ACCESS_DENIED)
        return JSONResponse({"linked": person is not None})

    return [Route(f"/mcp{PATH}", refusals_as_json(link), methods=["POST"])]


async def _redeem(services: Services, sender: Sender, code: str) -> Person | None:
    store, tenant_id = services.store, sender.tenant_id
    scoped_id = next(filter(BUSINESS_SCOPED_ID.fullmatch, sender.user_ids), None)
    if sender.channel != WHATSAPP or scoped_id is None:
        return None
    known = await services.people.find(tenant_id, [WHATSAPP], sender.user_ids)
    params = {
        "tenant": tenant_id,
        "code": store.keyring.fingerprint(code, tenant_id=tenant_id),
        "scoped": scoped_id,
        "message": sender.message_id,
        "known": [person.id for person in known],
    }
    async with store.db.connection() as connection, connection.transaction():
        await connection.execute(
            """
            UPDATE links SET scoped_id = NULL
            WHERE tenant_id = %(tenant)s AND scoped_id = %(scoped)s
              AND NOT EXISTS (SELECT FROM current_links WHERE person_id = links.person_id)
            """,
            params,
        )
        # A turn that is taken again brings the same message, and gets the same answer.
        cursor = await connection.execute(
            """
            UPDATE links SET scoped_id = %(scoped)s, used_in = %(message)s
            WHERE tenant_id = %(tenant)s AND code_key = %(code)s AND expires_at > now()
              AND coalesce(used_in, %(message)s) = %(message)s
              AND person_id = ALL(%(known)s::uuid[])
              AND person_id IN (
                  SELECT id FROM current_links JOIN user_access ON id = person_id
                  WHERE code_key = %(code)s AND active)
            RETURNING person_id
            """,
            params,
        )
        row = await cursor.fetchone()
    return await services.people.get(row["person_id"]) if row else None
