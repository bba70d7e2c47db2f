"""Fitting a reply into the messages that Meta accepts."""

from typing import Any

from channel_bridge.messages import Option, Outbound, Reply

_MAX_TEXT = 4096
_MAX_BUTTONS, _MAX_BUTTON_TITLE, _MAX_BUTTONS_BODY = 3, 20, 1024
_MAX_ROWS, _MAX_ROW_TITLE, _MAX_ROW_DESCRIPTION = 10, 24, 72
_PHONE_REQUEST = "request_contact_info"


def split_reply(reply: Reply) -> list[Reply]:
    """One message, unless the text is over Meta's limit. Options go with the last part."""
    text = reply.text
    if reply.asks_phone:
        *first, last = _split_text(text, _MAX_BUTTONS_BODY)
        return [*(Reply(text=t) for t in first), Reply(text=last, asks_phone=True)]
    if hidden := reply.options[_MAX_ROWS:]:
        more = "\n".join(f"• {option.label}" for option in hidden)
        text += f"\n\nEscolha na lista, ou digite o código ou o nome. Há também:\n{more}"
    *first, last = _split_text(text, _MAX_TEXT)
    return [*(Reply(text=t) for t in first), Reply(text=last, options=reply.options[:_MAX_ROWS])]


def to_payload(outbound: Outbound) -> dict[str, Any]:
    to, reply = outbound.to, outbound.reply
    recipient = {"to": to.user_id} if to.user_id else {"recipient": to.scoped_id}
    if outbound.voice_id:
        return {**recipient, "type": "audio", "audio": {"id": outbound.voice_id, "voice": True}}
    if reply.options or reply.asks_phone:
        return {**recipient, "type": "interactive", "interactive": _interactive(reply)}
    return {**recipient, "type": "text", "text": {"body": reply.text}}


def _interactive(reply: Reply) -> dict[str, Any]:
    options, body = reply.options, {"text": reply.text}
    if reply.asks_phone:
        return {"type": _PHONE_REQUEST, "body": body, "action": {"name": _PHONE_REQUEST}}
    if len(options) <= _MAX_BUTTONS and _length(reply.text) <= _MAX_BUTTONS_BODY:
        buttons = [
            {"type": "reply", "reply": {"id": option.id, "title": title}}
            for option, title in zip(options, _titles(options, _MAX_BUTTON_TITLE), strict=True)
        ]
        return {"type": "button", "body": body, "action": {"buttons": buttons}}
    rows = [
        {"id": option.id, "title": title}
        | (
            {"description": _cut(option.label, _MAX_ROW_DESCRIPTION)}
            if title != option.label
            else {}
        )
        for option, title in zip(options, _titles(options, _MAX_ROW_TITLE), strict=True)
    ]
    action = {"button": "Ver opções", "sections": [{"rows": rows}]}
    return {"type": "list", "body": body, "action": action}


def _titles(options: tuple[Option, ...], limit: int) -> list[str]:
    """Meta refuses the whole message over one long or repeated title."""
    labels = [option.label for option in options]
    if any(_length(label) > limit for label in labels):
        labels = [label.replace(" · ", " ") for label in labels]
    titles = [_cut(label, limit) for label in labels]
    if len(set(titles)) == len(titles):
        return titles
    return [_cut(f"{n}. {label}", limit) for n, label in enumerate(labels, 1)]


def _split_text(text: str, limit: int) -> list[str]:
    parts = []
    while _length(text) > limit:
        head = _head(text, limit)
        # The last paragraph end, else line end, else space, that leaves a part worth sending.
        ends = (head.rfind(separator, len(head) // 4) for separator in ("\n\n", "\n", " "))
        end = next((end for end in ends if end > 0), len(head))
        parts.append(text[:end].rstrip())
        text = text[end:].lstrip()
    return [part for part in (*parts, text) if part]


def _cut(text: str, limit: int) -> str:
    return text if _length(text) <= limit else _head(text, limit - 1).rstrip() + "…"


def _head(text: str, units: int) -> str:
    return text.encode("utf-16-le")[: units * 2].decode("utf-16-le", errors="ignore")


def _length(text: str) -> int:
    """In UTF-16 units, the largest way that Meta might count an emoji."""
    return len(text.encode("utf-16-le")) // 2
