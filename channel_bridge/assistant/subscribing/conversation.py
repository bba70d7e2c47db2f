"""One turn's part in a conversation about reports and alerts."""

from channel_bridge.assistant.conversation.dialog import Dialog
from channel_bridge.assistant.journeys.answers import cancel_if_asked
from channel_bridge.assistant.subscribing import wording
from channel_bridge.assistant.subscribing.creating import continue_request
from channel_bridge.assistant.subscribing.managing import Manager
from channel_bridge.assistant.subscribing.stopping import stop_if_asked
from channel_bridge.language import phrases
from channel_bridge.language.subscriptions.commands import gives_up
from channel_bridge.messages import Reply
from shared.wire import ErrorCode


class Subscribing:
    """A draft and a numbered list are remembered for the next message, and no longer."""

    def __init__(self, dialog: Dialog) -> None:
        memory = dialog.memory
        self._dialog = dialog
        self._draft = memory.subscribing
        self._manager = Manager(dialog, memory.shown_subscriptions)
        memory.subscribing = None
        memory.shown_subscriptions = []

    async def answer(self, text: str, tapped: str | None) -> Reply | None:
        """Everything but a new request, which must not come before a journey's answer."""
        dialog = self._dialog
        stopped = await stop_if_asked(dialog.turn, text)
        if stopped:
            return self._also_cancelling(stopped, text, is_tap=tapped is not None)
        if dialog.turn.message.headline_id:
            return await self._details()
        if tapped:
            return await self._manager.answer_tap(tapped)
        reply = await self._manager.answer(text)
        if reply or self._draft is None:
            return reply
        if gives_up(dialog.words(text)) and dialog.memory.pending is None:
            return Reply(text=f"Certo. {wording.NOTHING_MADE}")
        return await continue_request(dialog, self._draft, text)

    async def _details(self) -> Reply:
        """The headline's call is made again, so that it shows only what may be seen now."""
        dialog = self._dialog
        topic = dialog.turn.details
        if topic is None:
            # Word of a failure has no call, and the list says what is wrong.
            return await self._manager.list_all(preface=wording.NO_DETAILS)
        tool = dialog.tools.get(topic.tool)
        if tool is None or not tool.is_plain_query:
            return Reply(text=phrases.for_error(ErrorCode.UNKNOWN_TOOL))
        arguments = dict(topic.arguments)
        if topic.branch and tool.hints.branch_argument:
            arguments[tool.hints.branch_argument] = topic.branch
        reply = await dialog.show(topic.form, tool, arguments)
        if topic.branch:
            dialog.select_branch(topic.branch)
        return reply

    def _also_cancelling(self, stopped: str, text: str, *, is_tap: bool) -> Reply:
        """A typed "parar" also ends a journey or an open question. The button leaves them."""
        memory = self._dialog.memory
        is_busy = memory.journey or memory.pending
        cancelled = cancel_if_asked(self._dialog, text) if is_busy and not is_tap else None
        return Reply(text=f"{cancelled.text}\n\n{stopped}" if cancelled else stopped)
