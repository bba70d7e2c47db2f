"""What access and refresh tokens look like. Neither is stored."""

import hmac
import re
import secrets
import time
from dataclasses import dataclass
from typing import Self
from uuid import UUID

import jwt

from mcp_server.auth.oauth.addresses import is_own_resource
from shared.db.keyring import Keyring
from shared.process.settings import Settings

ACCESS_PREFIX = "gaccess_"

_REFRESH = re.compile(r"grefresh_([0-9a-f]{48})_([0-9]{1,9})_[0-9a-f]{32}")


def sign_access(grant_id: UUID, resource: str, keyring: Keyring, *, seconds: int) -> str:
    claims = {
        "sub": grant_id.hex,
        "aud": resource,
        "exp": int(time.time()) + seconds,
        "jti": secrets.token_hex(8),
    }
    return ACCESS_PREFIX + jwt.encode(claims, keyring.access_token_key, "HS256")


def verify_access(token: str, keyring: Keyring, settings: Settings) -> UUID | None:
    """The grant behind a token that is ours, in date and meant for this server."""
    try:
        claims = jwt.decode(
            token.removeprefix(ACCESS_PREFIX),
            keyring.access_token_key,
            ["HS256"],
            options={"require": ["exp", "aud"], "verify_aud": False},
        )
    except (jwt.InvalidTokenError, ValueError):
        return None
    return UUID(claims["sub"]) if is_own_resource(claims["aud"], settings) else None


@dataclass(frozen=True, slots=True)
class RefreshToken:
    """One of a grant's refresh tokens. They share `chain`, and each refresh raises `generation`.

    So a token that was already used is recognised by its number, and needs no row of its own.
    Neither a copy of the database nor a token is enough to make the next one: the database has
    only the hash of `chain`, and the token's holder lacks the key that signs.
    """

    chain: str
    generation: int

    @classmethod
    def first(cls) -> Self:
        return cls(secrets.token_hex(24), 0)

    @classmethod
    def read(cls, text: str, keyring: Keyring) -> Self | None:
        match = _REFRESH.fullmatch(text)
        if match is None:
            return None
        token = cls(chain=match[1], generation=int(match[2]))
        return token if hmac.compare_digest(token.write(keyring), text) else None

    def write(self, keyring: Keyring) -> str:
        body = f"grefresh_{self.chain}_{self.generation}"
        return f"{body}_{keyring.fingerprint(body, tenant_id=':oauth').hex()[:32]}"
