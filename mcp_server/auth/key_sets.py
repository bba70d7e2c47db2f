"""Checking JWTs that others signed, against the keys that they publish."""

import asyncio
import math
import time
from codecs import BOM_UTF8
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import jwt
import structlog
from pydantic_core import from_json

from mcp_server.safe_fetch import FetchError, PublicWeb, Reach

log = structlog.get_logger()

# Asymmetric only: with HS256, a published key would sign as well as verify.
ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "ES256", "ES384", "EdDSA"]
CLOCK_SKEW_SECONDS = 30
RETRY_SECONDS = 5

_FRESH_SECONDS = 300
_USABLE_SECONDS = 3600
_MAX_SETS = 256
_MAX_KEYS = 32


class KeysUnavailableError(Exception):
    """The token may be good, but there is no telling now."""


@dataclass
class _KeySet:
    keys: list[jwt.PyJWK] = field(default_factory=list)
    fetched_at: float = -math.inf
    asked_at: float = -math.inf
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class KeySets:
    def __init__(self, reach: Reach) -> None:
        self._web = PublicWeb(max_bytes=128 * 1024, timeout_seconds=5, reach=reach)
        self._sets: dict[str, _KeySet] = {}

    async def keys_for(self, token: str, url: str) -> list[jwt.PyJWK]:
        """A key id that is not known yet has the set fetched again, but not at every request."""
        if url not in self._sets and len(self._sets) >= _MAX_SETS:
            oldest_url = next(iter(self._sets))
            del self._sets[oldest_url]
        known = self._sets.setdefault(url, _KeySet())
        age = time.monotonic() - known.fetched_at
        can_answer = age < _USABLE_SECONDS and _candidates(token, known.keys)
        # While one request renews the keys, the others go on with the old ones.
        if not can_answer or (age > _FRESH_SECONDS and not known.lock.locked()):
            await self._renew(known, url)
        if time.monotonic() - known.fetched_at > _USABLE_SECONDS:
            raise KeysUnavailableError
        return known.keys

    async def _renew(self, known: _KeySet, url: str) -> None:
        async with known.lock:
            if time.monotonic() - known.asked_at < RETRY_SECONDS:
                return
            try:
                page = await self._web.fetch(url, accept="application/json")
                known.keys = read_keys(from_json(page.body.removeprefix(BOM_UTF8)))
                known.fetched_at = time.monotonic()
            except (FetchError, ValueError) as error:
                log.warning("keys_not_fetched", reason=getattr(error, "reason", "format"))
            known.asked_at = time.monotonic()


def read_keys(document: Any) -> list[jwt.PyJWK]:
    """The signing keys in a JWKS. Raises `ValueError` if it has none."""
    entries = document.get("keys") if isinstance(document, dict) else None
    if not isinstance(entries, list):
        entries = []
    keys = []
    for entry in entries[:_MAX_KEYS]:
        with suppress(jwt.PyJWTError, AttributeError, KeyError, TypeError, ValueError):
            is_for_signing = entry.get("use", "sig") == "sig"
            # "oct" is a shared secret, and "d" is the private half of a pair.
            is_public = entry["kty"] != "oct" and "d" not in entry
            if is_for_signing and is_public:
                keys.append(jwt.PyJWK(entry))
    if not keys:
        raise ValueError("holds no public signing key")
    return keys


def unverified_claims(token: str) -> dict[str, Any]:
    """Good only for choosing whose keys to check the token with. Empty if it is no JWT."""
    with suppress(jwt.PyJWTError, ValueError, RecursionError):
        return jwt.decode(token, options={"verify_signature": False})
    return {}


def verified_claims(
    token: str, keys: list[jwt.PyJWK], *, issuer: str, audiences: list[str], subject: str | None
) -> dict[str, Any] | None:
    for key in _candidates(token, keys):
        # A key of another type than the token's algorithm is a TypeError.
        with suppress(jwt.PyJWTError, TypeError, ValueError, OverflowError):
            return jwt.decode(
                token,
                key.key,
                ALGORITHMS,
                issuer=issuer,
                audience=audiences,
                subject=subject,
                leeway=CLOCK_SKEW_SECONDS,
                options={"require": ["exp", "sub"] if subject else ["exp"]},
            )
    return None


def _candidates(token: str, keys: list[jwt.PyJWK]) -> list[jwt.PyJWK]:
    key_id = jwt.get_unverified_header(token).get("kid")
    if key_id is None:
        return keys
    return [key for key in keys if key.key_id in (key_id, None)]
