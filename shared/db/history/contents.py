"""The sealed columns of messages and replies, opened and parsed.

These models hold only what an operator is shown. One damaged row must not take a page down, so
a value that does not open or parse reads as an empty one.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import structlog
from cryptography.exceptions import InvalidTag
from pydantic import ValidationError

from shared.db.keyring import Keyring
from shared.models import WireModel
from shared.text.cpfs import as_shown

log = structlog.get_logger()

T = TypeVar("T")
Model = TypeVar("Model", bound=WireModel)


class Sender(WireModel):
    user_id: str | None = None
    scoped_id: str | None = None


class MessageContent(WireModel):
    kind: str = "unreadable"
    text: str = ""
    sender: Sender = Sender()


class Option(WireModel):
    label: str


class FileContent(WireModel):
    kind: str
    name: str
    media_type: str
    caption: str


class ReplyContent(WireModel):
    text: str = ""
    file: FileContent | None = None
    options: tuple[Option, ...] = ()


def open_column(keyring: Keyring, sealed: bytes | None, tenant_id: str) -> Any:
    """`None` for a column that is null or does not open."""
    return _open(keyring.unseal, sealed, tenant_id)


def open_file(keyring: Keyring, sealed: bytes | None, tenant_id: str) -> bytes | None:
    """`None` for a reply that has none, or one that does not open."""
    return _open(keyring.unseal_bytes, sealed, tenant_id)


def open_object(keyring: Keyring, sealed: bytes | None, tenant_id: str) -> dict[str, Any]:
    opened = open_column(keyring, sealed, tenant_id)
    return opened if isinstance(opened, dict) else {}


def open_message(keyring: Keyring, sealed: bytes, tenant_id: str, *, state: str) -> MessageContent:
    stored = open_object(keyring, sealed, tenant_id)
    return _parse(MessageContent, as_shown(stored, state))


def open_reply(keyring: Keyring, sealed: bytes, tenant_id: str) -> ReplyContent:
    stored = open_object(keyring, sealed, tenant_id)
    return _parse(ReplyContent, stored.get("reply", {}))


def _open(unseal: Callable[..., T], sealed: bytes | None, tenant_id: str) -> T | None:
    if sealed is None:
        return None
    try:
        return unseal(sealed, tenant_id=tenant_id)
    except (InvalidTag, ValueError):
        log.warning("stored_value_unreadable", tenant=tenant_id)
        return None


def _parse(model: type[Model], stored: object) -> Model:
    try:
        return model.model_validate(stored)
    except ValidationError:
        log.warning("stored_value_malformed", model=model.__name__)
        return model()
