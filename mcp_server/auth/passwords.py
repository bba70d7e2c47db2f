"""Hashing and checking passwords with argon2id, off the event loop."""

import asyncio
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError
from pydantic import AfterValidator, SecretStr

from shared.fields import Secret
from shared.process.settings import SAMPLE_PREFIX
from shared.text.words import clean

MIN_LENGTH = 8
MAX_LENGTH = 256

_PUBLISHED = {"claude123", "chatgpt123", "admin123", "token-compartilhado"}
# OWASP's parameters. With two threads, a flood of sign-ins holds 38 MiB and no more.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_THREADS = ThreadPoolExecutor(2, "passwords")


def check_length(password: SecretStr) -> SecretStr:
    if not MIN_LENGTH <= len(_tidy(password.get_secret_value())) <= MAX_LENGTH:
        raise ValueError(f"must have {MIN_LENGTH} to {MAX_LENGTH} characters")
    return password


Password = Annotated[Secret, AfterValidator(check_length)]


def is_sample(secret: str) -> bool:
    """Whether anyone can read `secret` in the source or the docs."""
    return secret.startswith(SAMPLE_PREFIX) or secret in _PUBLISHED


async def hash_password(password: str) -> str:
    return await asyncio.wrap_future(_THREADS.submit(_HASHER.hash, _tidy(password)))


async def matches(password: str, password_hash: str | None) -> bool:
    """Without a hash it takes as long, so that timing does not tell who has an account."""
    if password_hash is None:
        await hash_password(password)
        return False
    try:
        return await asyncio.wrap_future(
            _THREADS.submit(_HASHER.verify, password_hash, _tidy(password))
        )
    except (VerificationError, InvalidHashError):
        return False


def _tidy(password: str) -> str:
    # Keyboards differ in how they compose "ç", and phones add a space after a word.
    return unicodedata.normalize("NFKC", clean(password)).strip()
