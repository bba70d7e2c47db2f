"""The short-lived token with which a worker calls the server as one sender."""

import time
from datetime import date
from uuid import UUID

import jwt

from shared.models import WireModel

LIFETIME_SECONDS = 300

_PREFIX = "gsender_"
_AUDIENCE = "guarita:mcp"


class Run(WireModel):
    subscription_id: UUID
    owner_id: UUID
    """The token opens nothing if the sender's ids have come to lead to someone else."""


class Sender(WireModel):
    tenant_id: str
    channel: str
    user_ids: tuple[str, ...]
    """Every id that the channel vouches for, such as a phone and a business-scoped id."""
    credential_id: str | None = None
    """The credential that vouched for the sender, if any. The turn stays within its rights."""
    conversation_id: str
    message_id: int
    trace_id: str
    written_on: date | None = None
    """The tenant's day on which the message was sent. A call that names no period means it."""
    confirmed: str | None = None
    """The confirmation id of terms that the sender has accepted, by button or typed yes."""
    run: Run | None = None
    """Set when no message, but a subscription, is behind the call."""


def sign_sender(sender: Sender, key: bytes, *, now: float | None = None) -> str:
    expires = int(time.time() if now is None else now) + LIFETIME_SECONDS
    claims = {**sender.to_wire(), "aud": _AUDIENCE, "exp": expires}
    return _PREFIX + jwt.encode(claims, key, "HS256")


def verify_sender(token: str, key: bytes) -> Sender | None:
    if not token.startswith(_PREFIX):
        return None
    try:
        claims = jwt.decode(
            token.removeprefix(_PREFIX),
            key,
            ["HS256"],
            audience=_AUDIENCE,
            options={"require": ["exp"]},
        )
    except jwt.InvalidTokenError:
        return None
    return Sender.model_validate(claims)
