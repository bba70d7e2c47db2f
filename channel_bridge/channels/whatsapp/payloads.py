"""Fitting a reply into the messages that Meta accepts."""

from typing import Any

from channel_bridge.channels.lengths import length_of, shorten, split_text
from channel_bridge.messages import Address, File, Option, Outbound, Reply

MAX_TEXT = 4096

_MAX_CAPTION = 1024
_MAX_BUTTONS = 3
_MAX_BUTTON_TITLE = 20
# Meta's page gives a list 4,096, but its API is reported to refuse one over this.
_MAX_INTERACTIVE_BODY = 1024
_MAX_ROWS = 10
_MAX_ROW_TITLE = 24
_MAX_ROW_DESCRIPTION = 72
_PHONE_REQUEST = "request_contact_info"


def split_reply(reply: Reply) -> list[Reply]:
    """One message, unless the text is over Meta's limit. Options go with the last part."""
    if reply.asks_phone:
        *first, last = split_text(reply.text, _MAX_INTERACTIVE_BODY)
        ending = Reply(text=last, asks_phone=True)
    else:
        *first, last = split_text(reply.text + _options_left_out(reply), MAX_TEXT)
        if reply.options and length_of(last) > _MAX_INTERACTIVE_BODY:
            body = split_text(last, _MAX_INTERACTIVE_BODY)[-1]
            first.append(last[: last.rindex(body)].rstrip())
            last = body
        ending = Reply(text=last, options=reply.options[:_MAX_ROWS])
    return [*(Reply(text=text) for text in first), ending]


def recipient_of(to: Address) -> dict[str, str | None]:
    """Without the plus sign, Meta may put the business's own country code before a phone."""
    return {"to": f"+{to.user_id}"} if to.user_id else {"recipient": to.scoped_id}


def to_payload(outbound: Outbound) -> dict[str, Any]:
    reply = outbound.reply
    recipient = recipient_of(outbound.to)
    if outbound.voice_id:
        return {**recipient, "type": "audio", "audio": {"id": outbound.voice_id, "voice": True}}
    if reply.file and outbound.file_id:
        return {**recipient, **_file(reply.file, outbound.file_id)}
    if reply.options or reply.asks_phone:
        return {**recipient, "type": "interactive", "interactive": _interactive(reply)}
    return {**recipient, "type": "text", "text": {"body": reply.text}}


def _file(file: File, media_id: str) -> dict[str, Any]:
    media = {"id": media_id, "caption": shorten(file.caption, _MAX_CAPTION)}
    if file.kind == "chart":
        return {"type": "image", "image": media}
    return {"type": "document", "document": {**media, "filename": file.name}}


def _options_left_out(reply: Reply) -> str:
    """Those that do not fit in a list are named in the text."""
    lines = [f"• {option.label}" for option in reply.options[_MAX_ROWS:]]
    if not lines:
        return ""
    return "\n\nEscolha na lista, ou digite o código ou o nome. Há também:\n" + "\n".join(lines)


def _interactive(reply: Reply) -> dict[str, Any]:
    body = {"text": reply.text}
    if reply.asks_phone:
        return {"type": _PHONE_REQUEST, "body": body, "action": {"name": _PHONE_REQUEST}}
    if len(reply.options) <= _MAX_BUTTONS:
        return {"type": "button", "body": body, "action": {"buttons": _buttons(reply.options)}}
    section = {"title": "Opções", "rows": _rows(reply.options)}
    action = {"button": "Ver opções", "sections": [section]}
    return {"type": "list", "body": body, "action": action}


def _buttons(options: tuple[Option, ...]) -> list[dict[str, object]]:
    return [
        {"type": "reply", "reply": {"id": option.id, "title": title}}
        for option, title in zip(options, _titles(options, _MAX_BUTTON_TITLE), strict=True)
    ]


def _rows(options: tuple[Option, ...]) -> list[dict[str, str]]:
    rows = []
    for option, title in zip(options, _titles(options, _MAX_ROW_TITLE), strict=True):
        row = {"id": option.id, "title": title}
        if title != option.label:
            row["description"] = shorten(option.label, _MAX_ROW_DESCRIPTION)
        rows.append(row)
    return rows


def _titles(options: tuple[Option, ...], limit: int) -> list[str]:
    """Meta refuses the whole message over one long or repeated title."""
    labels = [option.label for option in options]
    if any(length_of(label) > limit for label in labels):
        labels = [label.replace(" · ", " ") for label in labels]
    titles = [shorten(label, limit) for label in labels]
    if len(set(titles)) == len(titles):
        return titles
    return [shorten(f"{number}. {label}", limit) for number, label in enumerate(labels, 1)]
