"""Reading Meta's webhooks. Nothing here raises: an odd part is skipped and the rest is kept."""

import hmac
import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from channel_bridge.channels.whatsapp.templates import kind_of
from channel_bridge.messages import DETAILS_OPTION, STOP_OPTION, Address, Inbound
from channel_bridge.store.outbox import Status
from channel_bridge.store.templates import APPROVED, MISSING, TemplateState
from shared.identities import BUSINESS_SCOPED_ID, PHONE, WHATSAPP, tidy_user_id
from shared.text.words import clean

SIGNATURE_HEADER = "X-Hub-Signature-256"

_STATUSES = ("sent", "delivered", "read", "played", "failed")
_NEED_NO_REPLY = ("reaction", "system", "edit", "revoke", "request_welcome")
_UNREADABLE = ("unsupported", "unknown", "")
_MAX_TEXT = 4096
_MAX_ID = 512
_NUMBER = re.compile(rb'"phone_number_id"\s*:\s*"?([^"\s,}\x00]{1,512})')
# The events of a template that say what its status now is. Any other leaves it as it was.
_TEMPLATE_STATUSES = {
    **{
        same: same for same in ("APPROVED", "PENDING", "REJECTED", "PAUSED", "DISABLED", "ARCHIVED")
    },
    "REINSTATED": APPROVED,
    "DELETED": MISSING,
    "PENDING_DELETION": MISSING,
}

Node = dict[str, Any]


@dataclass(frozen=True)
class Change:
    """What happened on one business number."""

    phone_number_id: str
    value: Node

    def messages(self) -> list[Inbound]:
        return list(filter(None, map(_message, _nodes(self.value, "messages"))))

    def statuses(self, tenant_id: str) -> list[Status]:
        return [
            Status(
                tenant_id=tenant_id,
                provider_id=_text(node, "id"),
                status=node["status"],
                reference=_reference(node),
                error_code=_error(node),
            )
            for node in _nodes(self.value, "statuses")
            if _text(node, "id") and node.get("status") in _STATUSES
        ]


@dataclass(frozen=True)
class TemplateChange:
    """What happened to a template of Guarita's in a business account, which tenants may share."""

    business_account_id: str
    state: TemplateState


@dataclass
class Updates:
    changes: list[Change] = field(default_factory=list)
    templates: list[TemplateChange] = field(default_factory=list)


def numbers_named(body: bytes) -> set[str]:
    """Whose secrets may have signed it. Found without parsing, which a stranger could make dear."""
    return {number.decode(errors="replace") for number in set(_NUMBER.findall(body))}


def is_signed_by(secret: str, body: bytes, signature: str) -> bool:
    """Over the raw bytes: Meta's escapes do not survive parsing and writing again."""
    expected = "sha256=" + hmac.digest(secret.encode(), body, "sha256").hex()
    return hmac.compare_digest(expected.encode(), signature.strip().lower().encode())


def read_updates(body: bytes) -> Updates:
    updates = Updates()
    try:
        document = json.loads(body)
    except (ValueError, RecursionError):
        return updates
    for entry in _nodes(document, "entry"):
        for change in _nodes(entry, "changes"):
            value = _node(change, "value")
            number = _text(_node(value, "metadata"), "phone_number_id")
            if number and change.get("field", "messages") == "messages":
                updates.changes.append(Change(number, value))
            elif state := _template_state(_text(change, "field"), value):
                updates.templates.append(TemplateChange(_text(entry, "id"), state))
    return updates


def _template_state(topic: str, value: Node) -> TemplateState | None:
    kind = kind_of(_text(value, "message_template_name"), _text(value, "message_template_language"))
    if kind is None:
        return None
    match topic:
        case "message_template_status_update":
            event = _text(value, "event")
            return TemplateState(
                kind=kind,
                status=_TEMPLATE_STATUSES.get(event),
                category=_text(value, "message_template_category") or None,
                is_poorly_rated=event == "FLAGGED",
            )
        case "template_category_update":
            # Ahead of a move, `new_category` is still the present one.
            return TemplateState(
                kind=kind,
                category=_text(value, "new_category") or None,
                coming_category=_text(value, "correct_category") or None,
            )
        case "message_template_quality_update":
            is_red = _text(value, "new_quality_score") == "RED"
            return TemplateState(kind=kind, is_poorly_rated=is_red)
    return None


def _message(node: Node) -> Inbound | None:
    phone = _text(node, "from").removeprefix("+")
    scoped_id = _text(node, "from_user_id")
    sender = Address(
        user_id=phone if PHONE.fullmatch(phone) else None,
        scoped_id=scoped_id if BUSINESS_SCOPED_ID.fullmatch(scoped_id) else None,
    )
    kind = _text(node, "type")
    provider_id = _text(node, "id")
    # In a group, whatever one member may see would be asked for in front of the others.
    if kind in _NEED_NO_REPLY or node.get("group_id"):
        return None
    if not provider_id or not (sender.user_id or sender.scoped_id):
        return None
    content = _content(kind, _node(node, kind))
    own_phone = _own_phone(node) if kind == "contacts" else None
    if own_phone:
        content = {"kind": "phone", "shared_phone": own_phone}
    return Inbound(
        provider_id=provider_id,
        sender=sender,
        sent_at=_integer(node, "timestamp") or None,
        quoted_id=_text(_node(node, "context"), "id") or None,
        **content,
    )


def _own_phone(message: Node) -> str | None:
    """The number that Meta filled in when the sender agreed to share it.

    Any other card was chosen by the sender, and proves nothing. Meta has put the mark on the
    message and on the card.
    """
    cards = list(_nodes(message, "contacts"))
    context = _node(message, "context")
    if len(cards) != 1 or context.get("forwarded") or context.get("frequently_forwarded"):
        return None
    origins = {_text(message, "origin"), _text(cards[0], "origin")} - {""}
    if origins != {"contact_request"}:
        return None
    entry = next(_nodes(cards[0], "phones"), {})
    phone = tidy_user_id(WHATSAPP, _text(entry, "wa_id") or _text(entry, "phone"))
    return phone if PHONE.fullmatch(phone) else None


def _content(kind: str, body: Node) -> dict[str, Any]:
    """The fields of `Inbound` that depend on the message's type."""
    match kind:
        case "button" if _text(body, "payload").startswith((DETAILS_OPTION, STOP_OPTION)):
            option_id = _text(body, "payload")
            return {"kind": "text", "text": _text(body, "text"), "option_id": option_id}
        case "text" | "button":
            typed = _typed(body, "body" if kind == "text" else "text")
            if typed:
                return {"kind": "text", "text": typed}
        case "interactive":
            tapped = _node(body, "button_reply") or _node(body, "list_reply")
            option_id = _text(tapped, "id")
            if option_id:
                return {"kind": "text", "text": _text(tapped, "title"), "option_id": option_id}
        case "audio":
            media_id = _text(body, "id")
            # The id becomes part of a path, where dots alone would name another one.
            if media_id.strip("."):
                digest = _text(body, "sha256") or None
                return {"kind": "audio", "media_id": media_id, "media_digest": digest}
        case _ if kind not in _UNREADABLE:
            caption = _typed(body, "caption")
            if caption:
                return {"kind": "text", "text": caption, "is_caption": True}
            return {"kind": "attachment"}
    return {"kind": "unreadable"}


def _typed(body: Node, key: str) -> str:
    """Empty if there is nothing but spaces."""
    typed = _text(body, key, _MAX_TEXT)
    return unicodedata.normalize("NFC", typed) if typed.strip() else ""


def _reference(status: Node) -> UUID | None:
    try:
        return UUID(_text(status, "biz_opaque_callback_data"))
    except ValueError:
        return None


def _error(status: Node) -> int | None:
    first = next(_nodes(status, "errors"), {})
    return _integer(first, "code") or None


def _node(parent: Node, key: str) -> Node:
    child = parent.get(key)
    return child if isinstance(child, dict) else {}


def _nodes(parent: object, key: str) -> Iterator[Node]:
    children = parent.get(key) if isinstance(parent, dict) else None
    if isinstance(children, list):
        yield from (child for child in children if isinstance(child, dict))


def _text(parent: Node, key: str, max_length: int = _MAX_ID) -> str:
    value = parent.get(key)
    return clean(str(value)[:max_length]) if type(value) in (str, int) else ""


def _integer(parent: Node, key: str) -> int:
    """Small enough for any column; zero when missing."""
    text = _text(parent, key)
    return min(int(text), 2**31 - 1) if text.isascii() and text.isdigit() else 0
