"""Sealing what is stored, and reading a row that may be damaged, so that it fails alone."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypeVar

from cryptography.exceptions import InvalidTag
from pydantic import BaseModel, ValidationError

from channel_bridge.messages import Outbound, Reply
from channel_bridge.trace import Event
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


def reply_params(
    parts: Sequence[Outbound], events: Sequence[Event], keyring: Keyring, tenant_id: str
) -> dict[str, object]:
    """The arrays from which a statement fills `outbox` and `trace_events`."""
    return {
        "parts": [keyring.seal(part.to_wire(), tenant_id=tenant_id) for part in parts],
        "files": [_seal_file(part.reply, keyring, tenant_id) for part in parts],
        "kinds": [event.kind for event in events],
        "durations": [event.duration_ms for event in events],
        "details": [keyring.seal(event.detail, tenant_id=tenant_id) for event in events],
    }


def _seal_file(reply: Reply, keyring: Keyring, tenant_id: str) -> bytes | None:
    return keyring.seal_bytes(reply.file.content, tenant_id=tenant_id) if reply.file else None


def with_file(reply: Reply, sealed: bytes | None, keyring: Keyring, tenant_id: str) -> Reply:
    """The reply with its file's content, or as text alone if there is none to be read."""
    file = None
    if reply.file and sealed:
        with suppress(InvalidTag, ValueError):
            content = keyring.unseal_bytes(sealed, tenant_id=tenant_id)
            file = reply.file.model_copy(update={"content": content})
    return reply.model_copy(update={"file": file})
