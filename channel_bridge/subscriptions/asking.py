"""Making a subscription's call as its owner, and turning the result into something to say."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from channel_bridge.assistant.conversation.calls import recording_call
from channel_bridge.assistant.replies.fetched import Fetched
from channel_bridge.assistant.replies.forms import present
from channel_bridge.assistant.replies.groupings import arguments_for
from channel_bridge.assistant.replies.text import next_row
from channel_bridge.clients.mcp import ToolSession
from channel_bridge.clients.waiting import waiting_outside
from channel_bridge.messages import Reply
from channel_bridge.store.inbox import Topic
from channel_bridge.subscriptions import wording
from channel_bridge.trace import Trace
from shared.subscriptions import failures
from shared.subscriptions.alerts import AlertState, News, check
from shared.subscriptions.calendars import Calendar
from shared.subscriptions.saved import Saved, SavedAlert
from shared.subscriptions.watches import MissingFieldError, is_about_other_names
from shared.wire import ALL_BRANCHES, BRANCH_ARGUMENT, ErrorCode, Form

# Until then it is taken for work of our own server, and keeps its place among the runs at work.
_SLOW_SOURCE_SECONDS = 1


class RunFailedError(Exception):
    """There is no figure. `failure` is one of those that `failures` explains."""

    def __init__(self, failure: str) -> None:
        super().__init__(failure)
        self.failure = failure


@dataclass(frozen=True)
class Answer:
    reply: Reply
    figure: str
    """For its headline."""
    branch: str | None = None
    topic: Topic | None = None


@dataclass(frozen=True, kw_only=True)
class Asker:
    """Each method may raise `RunFailedError`, or the server's `CallError`."""

    session: ToolSession
    trace: Trace
    calendar: Calendar
    room_for_spreadsheet: Callable[[], AbstractAsyncContextManager[object]]
    today: date
    """The day of the due time, even for a run that is made after midnight."""
    now: datetime

    async def answer(self, saved: Saved) -> Answer:
        """The whole result, as it would go to someone who had asked for it."""
        identity = await self.session.whoami()
        fetched, reply = await self._show(saved)
        return Answer(
            reply=wording.introduced(reply, saved, fetched.tool),
            figure=wording.main_figure(fetched, saved),
            branch=wording.branch_of(fetched, identity),
            topic=_topic_of(fetched, saved.call.form),
        )

    async def check(
        self, alert: SavedAlert, state: AlertState
    ) -> tuple[AlertState, list[News], Fetched]:
        fetched = await self._fetch(alert, "text")
        wire = fetched.result.wire
        if fetched.result.envelope.outcome == "not_found" or is_about_other_names(wire):
            if alert.names_something:
                raise RunFailedError(failures.NOT_FOUND)
            return state, [], fetched
        try:
            seen = alert.watch.observe(wire)
        except MissingFieldError:
            raise RunFailedError(failures.FIELD_MISSING) from None
        period = alert.period_on(self.today, self.calendar)
        state, news = check(alert.watch, state, seen, period=period)
        return state, news, fetched

    async def tell(self, alert: SavedAlert, news: list[News], fetched: Fetched) -> Answer:
        identity = await self.session.whoami()
        reply = Reply(text=wording.tell_news(alert, news, fetched, self.now))
        if alert.call.form != "text":
            _, shown = await self._show(alert)
            reply = wording.with_file(reply, shown.file)
        return Answer(
            reply=reply,
            figure=wording.main_news(alert, news),
            branch=wording.branch_of(fetched, identity),
            topic=_topic_of(fetched, alert.call.form),
        )

    async def _show(self, saved: Saved) -> tuple[Fetched, Reply]:
        form = saved.call.form
        identity = await self.session.whoami()
        async with self.room_for_spreadsheet() if form == "spreadsheet" else nullcontext():
            fetched = await self._fetch(saved, form)
            return fetched, await present(form, fetched, identity, now=self.now)

    async def _fetch(self, saved: Saved, form: Form) -> Fetched:
        await self.session.whoami()
        tool = (await self.session.tools()).get(saved.call.tool)
        if tool is None:
            raise RunFailedError(ErrorCode.UNKNOWN_TOOL)
        dated = saved.arguments_on(self.today, self.calendar)
        arguments = arguments_for(form, tool, dated, self.today)
        with recording_call(self.trace, tool, arguments) as record:
            with waiting_outside(after_seconds=_SLOW_SOURCE_SECONDS):
                result = await self.session.call(
                    tool, arguments, for_spreadsheet=form == "spreadsheet"
                )
            record(result)
        if result.envelope.outcome not in ("ok", "not_found"):
            raise RunFailedError(failures.NEEDS_INPUT)
        return Fetched(tool, arguments, result)


def _topic_of(fetched: Fetched, form: Form) -> Topic:
    arguments: dict[str, Any] = dict(fetched.arguments)
    branch = None
    # As a conversation remembers a call: one branch is the selected one, and no argument.
    if fetched.tool.hints.branch_argument and arguments.get(BRANCH_ARGUMENT) != ALL_BRANCHES:
        branch = fetched.result.envelope.branch_id
    if branch:
        arguments.pop(BRANCH_ARGUMENT, None)
    return Topic(
        tool=fetched.tool.name,
        arguments=arguments,
        branch=branch,
        next_row=next_row(fetched.tool, fetched.result, 0),
        form=form,
    )
