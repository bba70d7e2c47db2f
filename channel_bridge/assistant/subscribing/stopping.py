""" "Parar" stops all of a sender's reports and alerts, whatever else the conversation is doing."""

from channel_bridge.assistant.conversation.calls import send_call
from channel_bridge.assistant.conversation.turn import Turn
from channel_bridge.assistant.subscribing import wording
from channel_bridge.language.subscriptions.commands import asks_to_stop
from channel_bridge.language.words import split_words
from channel_bridge.messages import STOP_OPTION
from shared.subscriptions.wire import STOP_SUBSCRIPTIONS, Stopped


def is_stop(text: str, option_id: str | None) -> bool:
    return option_id == STOP_OPTION or asks_to_stop(split_words(text))


async def stop_if_asked(turn: Turn, text: str) -> str | None:
    """What to tell the sender. `None` if a typed "parar" found none to stop."""
    option_id = turn.message.option_id
    if not is_stop(text, option_id):
        return None
    await turn.identify()
    tool = (await turn.session.tools()).get(STOP_SUBSCRIPTIONS)
    if tool:
        # Stopping twice does no harm, so it is not stored first as other writes are.
        result = await send_call(turn, tool, {}, None)
        if Stopped.model_validate(result.wire).stopped:
            return f"{result.envelope.message} {wording.HOW_TO_RESUME}"
    return wording.NONE_ACTIVE if option_id == STOP_OPTION else None
