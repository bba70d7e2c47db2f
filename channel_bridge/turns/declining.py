"""Which messages get no answer: those that repeat, come too fast or too late, or always fail."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal

from channel_bridge.assistant.conversation.memory import ATTENTION_SPAN, Memory
from channel_bridge.assistant.conversation.repeats import Repeats
from channel_bridge.assistant.subscribing.stopping import is_stop
from channel_bridge.language import phrases
from channel_bridge.settings import BridgeSettings
from channel_bridge.store.inbox import Claimed
from channel_bridge.store.reasons import REPEATING, STRANGER
from shared.tenants.tenant import Tenant

_SPARE_FOR_STOPS = 2


@dataclass(frozen=True)
class Declined:
    state: Literal["throttled", "failed"]
    error: str | None
    apology: str | None = None
    """`None` is silence."""


IN_A_LOOP = Declined("throttled", REPEATING)
NOT_REFUSED_AGAIN = Declined("throttled", STRANGER)


def give_up(tenant: Tenant, memory: Memory) -> Declined:
    """For a message that has run out of attempts, when the server cannot say who sent it."""
    was_refused = memory.refused_on == datetime.now(tenant.zone).date()
    return Declined("failed", None, None if was_refused else phrases.FAILED)


def continues_loop(claimed: Claimed, repeats: Repeats, settings: BridgeSettings) -> bool:
    """Also notes the message's arrival in `repeats`, which a pause empties."""
    # A person may watch a figure, but does not keep sending what leads nowhere.
    pause = timedelta(milliseconds=settings.repeat_pause_ms)
    if not repeats.has_requests:
        pause = max(pause, ATTENTION_SPAN)
    if _came_after(pause, claimed, repeats.last_sent_at):
        repeats.forget()
    repeats.last_sent_at = claimed.message.sent_at
    return not claimed.is_retried and repeats.silences(claimed.message)


def decline_untimely(claimed: Claimed, tenant: Tenant, settings: BridgeSettings) -> Declined | None:
    if claimed.is_retried:
        return None
    message = claimed.message
    # An opt-out that was passed over would leave reports coming to someone who refused them.
    is_opt_out = tenant.subscriptions.enabled and is_stop(message.text, message.option_id)
    spare = _SPARE_FOR_STOPS if is_opt_out else 0
    if claimed.taken_last_minute >= settings.sender_messages_per_minute + spare:
        return _said_once(Declined("throttled", "throttled", phrases.SLOW_DOWN), claimed)
    sent_at = message.sent_at
    if sent_at is None or claimed.is_with_person or is_opt_out:
        return None
    # "hoje" meant another day, and "sim" answered something long past.
    if datetime.now(UTC) - sent_at > timedelta(milliseconds=settings.late_message_ms):
        apology = phrases.late(sent_at.astimezone(tenant.zone))
        return _said_once(Declined("failed", "late", apology), claimed)
    return None


def _came_after(pause: timedelta, claimed: Claimed, last_sent_at: datetime | None) -> bool:
    if claimed.quiet_for is None or claimed.quiet_for > pause:
        return True
    sent_at = claimed.message.sent_at
    if sent_at is None or last_sent_at is None:
        return False
    # Messages that the provider held up arrive together, however far apart they were written.
    was_held_up = datetime.now(UTC) - sent_at > pause
    return was_held_up and sent_at - last_sent_at > pause


def _said_once(declined: Declined, claimed: Claimed) -> Declined:
    """Saying so to each of a run of such messages would be a flood of our own."""
    if declined.error in claimed.refused_last_minute:
        return Declined(declined.state, declined.error)
    return declined
