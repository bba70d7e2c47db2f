"""Reading a stored row that may be damaged, so that it fails alone."""

from typing import Any, TypeVar

from cryptography.exceptions import InvalidTag
from pydantic import BaseModel, ValidationError

from shared.db.keyring import Keyring

M = TypeVar("M", bound=BaseModel)


def unseal_or_none(sealed: bytes | None, keyring: Keyring, tenant_id: str) -> Any:
    try:
        return keyring.unseal(sealed, tenant_id=tenant_id) if sealed else None
    except (InvalidTag, ValueError):
        return None


def read_sealed(model: type[M], sealed: bytes, keyring: Keyring, tenant_id: str) -> M | None:
    try:
        return model.model_validate(unseal_or_none(sealed, keyring, tenant_id))
    except ValidationError:
        return None
