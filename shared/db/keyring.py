"""Encryption at rest, blind lookups and signing keys, all rooted in GUARITA_SECRET_KEY.

Stored data is encrypted with a random data key, which the database holds wrapped by the secret
key. So a wrong secret key is noticed at start-up, and replacing it rewrites one row.
"""

import hmac
import json
import os
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from shared.db.database import Connection
from shared.errors import SetupError

_FORMAT = b"\x01"
_NONCE_BYTES = 12


class Keyring:
    def __init__(self, *, secret_key: bytes, data_key: bytes) -> None:
        self._cipher = AESGCM(_derive(data_key, "encryption"))
        self._fingerprint_key = _derive(data_key, "fingerprints")
        self.sender_token_key = _derive(secret_key, "sender tokens")
        self.access_token_key = _derive(secret_key, "access tokens")

    def seal(self, value: Any, *, tenant_id: str) -> bytes:
        """Encrypt a JSON value so that it opens only for the same tenant."""
        return _encrypt(self._cipher, json.dumps(value).encode(), tenant_id)

    def unseal(self, sealed: bytes, *, tenant_id: str) -> Any:
        return json.loads(_decrypt(self._cipher, sealed, tenant_id))

    def seal_bytes(self, content: bytes, *, tenant_id: str) -> bytes:
        return _encrypt(self._cipher, content, tenant_id)

    def unseal_bytes(self, sealed: bytes, *, tenant_id: str) -> bytes:
        return _decrypt(self._cipher, sealed, tenant_id)

    def fingerprint(self, value: str, *, tenant_id: str) -> bytes:
        """A stand-in for `value` that can be looked up but not guessed back."""
        return hmac.digest(self._fingerprint_key, f"{tenant_id}\n{value}".encode(), "sha256")


async def open_keyring(
    connection: Connection, secret_key: str, previous_key: str | None = None
) -> Keyring:
    """Unwrap the database's data key, making one on first use.

    If only `previous_key` opens it, it is wrapped anew, and that key opens nothing afterwards.
    """
    await connection.execute(
        "INSERT INTO data_key (wrapped) VALUES (%s) ON CONFLICT DO NOTHING",
        (_wrap(os.urandom(32), secret_key),),
    )
    cursor = await connection.execute("SELECT wrapped FROM data_key")
    [row] = await cursor.fetchall()
    data_key = _unwrap(row["wrapped"], secret_key)
    if data_key is None and previous_key:
        data_key = _unwrap(row["wrapped"], previous_key)
        if data_key:
            wrapped = _wrap(data_key, secret_key)
            await connection.execute("UPDATE data_key SET wrapped = %s", (wrapped,))
    if data_key is None:
        raise SetupError(
            "GUARITA_SECRET_KEY is not the key that this database was set up with. "
            "To change keys, give the old one as GUARITA_PREVIOUS_SECRET_KEY."
        )
    return Keyring(secret_key=secret_key.encode(), data_key=data_key)


def _wrap(data_key: bytes, secret_key: str) -> bytes:
    return _encrypt(_wrapper(secret_key), data_key, "data key")


def _unwrap(wrapped: bytes, secret_key: str) -> bytes | None:
    try:
        return _decrypt(_wrapper(secret_key), wrapped, "data key")
    except InvalidTag:
        return None


def _wrapper(secret_key: str) -> AESGCM:
    return AESGCM(_derive(secret_key.encode(), "key wrapping"))


def _derive(key: bytes, purpose: str) -> bytes:
    return HKDF(SHA256(), length=32, salt=b"guarita", info=purpose.encode()).derive(key)


def _encrypt(cipher: AESGCM, plain: bytes, owner: str) -> bytes:
    nonce = os.urandom(_NONCE_BYTES)
    return _FORMAT + nonce + cipher.encrypt(nonce, plain, owner.encode())


def _decrypt(cipher: AESGCM, sealed: bytes, owner: str) -> bytes:
    body = sealed.removeprefix(_FORMAT)
    return cipher.decrypt(body[:_NONCE_BYTES], body[_NONCE_BYTES:], owner.encode())
