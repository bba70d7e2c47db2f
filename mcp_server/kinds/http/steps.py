"""One request to the API, and what its answer does to the journey."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mcp_server.kinds.http.api.client import Apis
from mcp_server.kinds.http.customers import Guesses
from mcp_server.kinds.http.journey_records import OpenJourney
from mcp_server.kinds.http.journeys import Journey
from mcp_server.tools.call import Admitted, Result
from mcp_server.tools.results import declared_result
from shared.definitions.http import CUSTOMER, JOURNEY, RESPONSE, Step
from shared.text.templates import fill
from shared.wire import CORRELATION_ID, CallError

_NOW_LOCKED = "Por segurança, bloqueei novas tentativas por um tempo. Tente de novo mais tarde."


@dataclass(frozen=True)
class Answer:
    fields: dict[str, Any]
    response: Any = None
    is_found: bool = True


async def ask_api(
    apis: Apis, call: Admitted, values: Mapping[str, Any], *, idempotency_key: str | None = None
) -> Answer:
    tool = call.tool
    assert tool.definition.http  # noqa: S101 - only HTTP tools come here
    assert tool.reader  # noqa: S101
    answered = await apis.call(
        call.view, tool.source, tool.definition.http, values, idempotency_key=idempotency_key
    )
    if answered is None:
        return Answer({}, is_found=False)
    if tool.definition.writes:
        # The status says that it was done, and a body of "OK" or `null` does not undo that.
        response = None
        with suppress(CallError):
            response = answered.json()
        return Answer(tool.reader.read({**values, RESPONSE: response or {}}), response)
    if (response := answered.json()) is None:
        return Answer({}, is_found=False)
    fields = tool.reader.read({**values, RESPONSE: response})
    return Answer(fields, response, not fields or any(value != [] for value in fields.values()))


def plain_result(call: Admitted, answer: Answer) -> Result:
    values = {**answer.fields, "outcome": "ok" if answer.is_found else "not_found"}
    return declared_result(call.tool.definition, values, call.view.max_info_level)


async def advance(
    call: Admitted,
    journey: OpenJourney,
    values: Mapping[str, Any],
    answer: Answer,
    guesses: Guesses | None = None,
) -> Result:
    """Keep what the answer established, and say what comes next."""
    step, kept = journey.step, _kept(journey.step, values, answer)
    is_locked = False
    if guesses and kept is None:
        is_locked = await guesses.count_wrong()
    elif guesses:
        await guesses.check()

    def decide(latest: Journey) -> Journey:
        return latest.after(step, {} if kept is None else kept | latest.token(step))

    await journey.change(decide)
    current = journey.current
    token = (
        {step.gives: current.facts[step.gives]} if step.token_minutes and kept is not None else {}
    )
    result = plain_result(call, Answer(answer.fields | token, is_found=answer.is_found))
    if kept is not None:
        return result | progress(current)
    message = " ".join(filter(None, [step.otherwise, _NOW_LOCKED * is_locked]))
    # Only a question can be answered better the next time.
    goes_on = step.ask and not is_locked and not call.tool.definition.phone_argument
    about = progress(current) if goes_on else {CORRELATION_ID: current.state.correlation_id}
    return result | ({"message": message} if message else {}) | about


def progress(journey: Journey) -> Result:
    due = journey.next()
    return {CORRELATION_ID: journey.state.correlation_id, **({"next": due} if due else {})}


def _kept(step: Step, values: Mapping[str, Any], answer: Answer) -> dict[str, Any] | None:
    """The facts that the step established, or `None` if it did not succeed."""
    # A missing field is no "yes".
    if not answer.is_found or any(answer.fields.get(k) != v for k, v in step.when.items()):
        return None
    # The declared fields stand over the response, so that a kept list holds nothing undeclared.
    response = (
        answer.response | answer.fields if isinstance(answer.response, dict) else answer.fields
    )
    facts = {k: v for k, v in fill(step.keeps, {**values, RESPONSE: response}).items() if v}
    if CUSTOMER in step.carries and CUSTOMER not in values[JOURNEY]:
        facts.setdefault(CUSTOMER, values[CUSTOMER])
    return facts if step.token_minutes or step.gives in facts else None
