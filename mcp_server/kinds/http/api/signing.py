"""The five-minute JWT that names the calling person to an API, and the keys that verify it.

Each tenant has its own key, so that a token made for one opens no other's API.
"""

import asyncio
import base64
import hashlib
import time
from functools import lru_cache
from typing import Any

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from mcp_server.call_state.records import FOREVER, Key, Records, update
from shared.tenants.tenant import PersonJwt
from shared.wire import CallError, ErrorCode

_LIFETIME_SECONDS = 300
_KEY_BITS = 2048


class Signing:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._generated: dict[str, str] = {}

    async def token(self, tenant_id: str, options: PersonJwt, email: str) -> str:
        key = await self._key(tenant_id, options)
        now = int(time.time())
        claims = {"sub": email, "iss": options.issuer, "aud": options.audience}
        times = {"iat": now, "exp": now + _LIFETIME_SECONDS}
        return jwt.encode(claims | times, key, "RS256", {"kid": _key_id(key)})

    async def public_key(self, tenant_id: str, options: PersonJwt) -> dict[str, Any]:
        key = await self._key(tenant_id, options)
        numbers = RSAAlgorithm.to_jwk(key.public_key(), as_dict=True)
        about = {"kid": _key_id(key), "use": "sig", "alg": "RS256"}
        return {name: numbers[name] for name in ("kty", "n", "e")} | about

    async def _key(self, tenant_id: str, options: PersonJwt) -> rsa.RSAPrivateKey:
        if options.private_key:
            return _load(options.private_key.get_secret_value())
        if tenant_id not in self._generated:
            key = Key(tenant_id, "signing_key", None, "rsa")
            stored = await self._records.get(key)
            new = stored.content if stored else {"pem": await asyncio.to_thread(_generate)}
            kept = await update(self._records, key, lambda old: (old or new, FOREVER))
            self._generated[tenant_id] = kept["pem"]
        return _load(self._generated[tenant_id])


def _generate() -> str:
    key = rsa.generate_private_key(public_exponent=65537, key_size=_KEY_BITS)
    pem = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return pem.decode()


@lru_cache(maxsize=4096)
def _load(pem: str) -> rsa.RSAPrivateKey:
    try:
        key = serialization.load_pem_private_key(pem.encode(), None)
    except (ValueError, TypeError):
        key = None
    if not isinstance(key, rsa.RSAPrivateKey) or key.key_size < _KEY_BITS:
        message = "The source's JWT key must be RSA, of 2048 bits or more, with no passphrase."
        raise CallError(ErrorCode.SOURCE_NOT_CONFIGURED, message)
    return key


def _key_id(key: rsa.RSAPrivateKey) -> str:
    modulus = str(key.public_key().public_numbers().n).encode()
    return base64.urlsafe_b64encode(hashlib.sha256(modulus).digest()[:12]).decode()
