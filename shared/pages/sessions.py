"""Signed-in operators. The server starts a session, and either runtime can check it."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import timedelta

from shared.db.database import Database

SESSION_COOKIE = "session"
SIGN_IN_PATH = "/admin/login"


@dataclass(frozen=True)
class Operator:
    username: str
    tenant_id: str | None
    """The one tenant of a tenant admin."""

    @property
    def is_platform(self) -> bool:
        return self.tenant_id is None

    def sees(self, tenant_id: str | None) -> bool:
        return self.is_platform or tenant_id == self.tenant_id


async def start_session(db: Database, operator: Operator, *, lasting: timedelta) -> str:
    """Returns the cookie's value, of which only a hash is kept."""
    token = secrets.token_urlsafe()
    await db.execute(
        """
        WITH expired AS (DELETE FROM operator_sessions WHERE expires_at < now())
        INSERT INTO operator_sessions (token_hash, username, tenant_id, expires_at)
        VALUES (%(hash)s, %(username)s, %(tenant_id)s, now() + %(lasting)s)
        """,
        {
            "hash": _hash(token),
            "username": operator.username,
            "tenant_id": operator.tenant_id,
            "lasting": lasting,
        },
    )
    return token


async def find_operator(db: Database, token: str) -> Operator | None:
    if not token:
        return None
    row = await db.one(
        """
        SELECT username, tenant_id FROM operator_sessions LEFT JOIN tenants USING (tenant_id)
        WHERE token_hash = %(hash)s AND expires_at > now() AND tenants.active IS NOT false
        """,
        {"hash": _hash(token)},
    )
    return Operator(**row) if row else None


async def use_form(db: Database, token: str, form_id: str) -> bool:
    """False if the session has used that form before."""
    changed = await db.execute(
        """
        UPDATE operator_sessions SET used_forms = used_forms || %(form)s::text
        WHERE token_hash = %(hash)s AND %(form)s::text <> ALL(used_forms)
        """,
        {"hash": _hash(token), "form": form_id},
    )
    return changed > 0


async def end_session(db: Database, token: str) -> None:
    sql = "DELETE FROM operator_sessions WHERE token_hash = %(hash)s"
    await db.execute(sql, {"hash": _hash(token)})


def _hash(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()
