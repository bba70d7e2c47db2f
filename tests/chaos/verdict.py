"""Judging a run by what reached the phones."""

import re
from dataclasses import dataclass
from itertools import pairwise

from channel_bridge.language import phrases
from shared.wire import ErrorCode
from tests.support.chat import text_of

_ANSWER = re.compile(r"Número: (\d+).*Cliente: (\w+)", re.DOTALL)
_SOURCE_IS_DOWN = phrases.for_error(ErrorCode.AGENT_OFFLINE)


@dataclass
class Verdict:
    accepted: int = 0
    unasked: int = 0
    """The reports and alerts that fell due."""
    charts: int = 0
    lost: int = 0
    reordered: int = 0
    duplicated: int = 0
    leaked: int = 0
    source_down: int = 0
    """Answered by saying that the company's system is down, which it then was."""
    resent_unconfirmed: int = 0
    """Arrived twice in the stated window: no status could get in during the wait."""
    status_waits: int = 0
    worst_recovery_seconds: float = 0

    @property
    def faults(self):
        return self.lost, self.reordered, self.duplicated, self.leaked

    def __str__(self):
        return (
            f"accepted                  {self.accepted}\n"
            f"reports and alerts due    {self.unasked}\n"
            f"charts                    {self.charts}\n"
            f"lost                      {self.lost}\n"
            f"reordered                 {self.reordered}\n"
            f"duplicated                {self.duplicated}\n"
            f"leaked                    {self.leaked}\n"
            f"worst recovery            {self.worst_recovery_seconds:.1f} s\n"
            f"told the source was down  {self.source_down}\n"
            f"waited for a status       {self.status_waits}\n"
            f"doubled for want of one   {self.resent_unconfirmed}"
        )


@dataclass(frozen=True)
class Judge:
    confirmed_at: dict
    """When a status for each reply's reference first got a 200."""
    waited: set
    """The references that were resent after the wait for a status."""
    status_wait_seconds: float

    def judge(self, conversations, viewers=()):
        verdict = Verdict(status_waits=len(self.waited))
        for conversation in conversations:
            replies = self._first_copies(conversation, verdict)
            self._check_answers(conversation, replies, verdict)
            self._time(conversation, replies, verdict)
        for viewer in viewers:
            self._check_figures(viewer, self._first_copies(viewer, verdict), verdict)
        return verdict

    def _first_copies(self, conversation, verdict):
        firsts = {}
        for reply in conversation.replies:
            reference = _reference(reply)
            first = firsts.setdefault(reference, reply)
            if first is reply:
                continue
            # The wait began a little before the first copy arrived.
            window_end = first.at + 0.8 * self.status_wait_seconds
            if window_end < min(reply.at, self.confirmed_at.get(reference, reply.at)):
                verdict.resent_unconfirmed += 1
            else:
                verdict.duplicated += 1
        return list(firsts.values())

    def _check_answers(self, conversation, replies, verdict):
        answered = []
        excused = 0
        for text in (text_of(reply.payload) for reply in replies):
            if text == _SOURCE_IS_DOWN:
                excused += 1
            answer = _ANSWER.search(text)
            if not answer:
                continue
            number = int(answer[1])
            if answer[2] != conversation.tenant_id or number not in conversation.numbers:
                verdict.leaked += 1
            elif number in answered:
                verdict.duplicated += 1
            else:
                if number < max(answered, default=0):
                    verdict.reordered += 1
                answered.append(number)
        missing = len(conversation.accepted_at) - len(answered) - excused
        verdict.accepted += len(conversation.accepted_at)
        verdict.source_down += excused
        verdict.lost += max(missing, 0)
        verdict.duplicated += max(-missing, 0)

    def _check_figures(self, viewer, replies, verdict):
        days = []
        excused = 0
        for reply in replies:
            text = text_of(reply.payload)
            excused += text == _SOURCE_IS_DOWN
            verdict.charts += "image" in reply.payload
            try:
                days.append(viewer.day_of(text))
            except ValueError:
                verdict.leaked += 1
        days = [day for day in days if day is not None]
        distinct = list(dict.fromkeys(days))
        answered = [day for day in distinct if day in viewer.load.asked_days]
        unasked = {*viewer.load.report_days, viewer.load.alert_day}
        missing = len(viewer.accepted_at) - len(answered) - excused
        verdict.accepted += len(viewer.accepted_at)
        verdict.unasked += len(unasked)
        verdict.source_down += excused
        verdict.lost += max(missing, 0) + len(unasked - set(days))
        verdict.duplicated += max(-missing, 0) + len(days) - len(distinct)
        verdict.reordered += sum(later < earlier for earlier, later in pairwise(answered))

    def _time(self, conversation, replies, verdict):
        """From a message's 200, or from the reply before it, to its own reply."""
        free_at = 0
        for accepted_at, reply in zip(conversation.accepted_at, replies, strict=False):
            if _reference(reply) not in self.waited:
                stalled = reply.at - max(accepted_at, free_at)
                verdict.worst_recovery_seconds = max(verdict.worst_recovery_seconds, stalled)
            free_at = reply.at


def _reference(reply):
    return reply.payload["biz_opaque_callback_data"]
