"""One request to the API, and what its answer does to the journey."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from mcp_server.kinds.http.api.client import Apis, source_name
from mcp_server.kinds.http.api.responses import read_fields
from mcp_server.kinds.http.customers import Guesses
from mcp_server.kinds.http.journey_records import OpenJourney
from mcp_server.kinds.http.journeys import Journey
from mcp_server.tools.call import AdmittedCall
from mcp_server.tools.results import Result, declared_data
from shared.definitions.http import (
    CUSTOMER,
    JOURNEY,
    ONLY,
    RESPONSE,
    TRUNCATED,
    HttpDefinition,
    Step,
)
from shared.text.templates import fill
from shared.wire import CORRELATION_ID, CallError, Outcome

_NOW_LOCKED = "Por segurança, bloqueei novas tentativas por um tempo. Tente de novo mais tarde."

HttpCall = AdmittedCall[HttpDefinition]


@dataclass(frozen=True)
class Answer:
    fields: dict[str, Any]
    response: Any = None
    is_found: bool = True
    is_truncated: bool | None = None
    """Known only of a tool that follows pages."""


def restrictions_of(call: HttpCall) -> dict[str, list[str]]:
    """The caller's, among those that the request applies."""
    only = call.view.only
    return {name: list(only[name]) for name in call.definition.restriction_names if name in only}


def with_restrictions(values: Mapping[str, Any], call: HttpCall) -> Mapping[str, Any]:
    only = restrictions_of(call)
    return {**values, ONLY: only} if only else values


async def ask_api(
    apis: Apis, call: HttpCall, values: Mapping[str, Any], *, idempotency_key: str | None = None
) -> Answer:
    definition = call.definition
    request = definition.http
    source = source_name(call.tool)
    if request.paging:
        joined = await apis.call_pages(call.view, source, request, request.paging, values)
        answer = _read(definition, values, joined.response)
        # What is not in the pages that were read may be in the next.
        is_found = answer.is_found or joined.is_truncated
        return replace(answer, is_found=is_found, is_truncated=joined.is_truncated)
    answered = await apis.call(call.view, source, request, values, idempotency_key=idempotency_key)
    if answered is None:
        return Answer({}, is_found=False)
    if definition.writes:
        # The status says that it was done, and a body of "OK" or `null` does not undo that.
        response = None
        with suppress(CallError):
            response = answered.json()
        return Answer(read_fields(definition, {**values, RESPONSE: response or {}}), response)
    return _read(definition, values, answered.json())


def _read(definition: HttpDefinition, values: Mapping[str, Any], response: Any) -> Answer:
    if response is None:
        return Answer({}, is_found=False)
    fields = read_fields(definition, {**values, RESPONSE: response})
    has_only_empty_lists = bool(fields) and all(value == [] for value in fields.values())
    return Answer(fields, response, is_found=not has_only_empty_lists)


def plain_result(answer: Answer, call: HttpCall) -> Result:
    outcome: Outcome = "ok" if answer.is_found else "not_found"
    about = {} if answer.is_truncated is None else {TRUNCATED: answer.is_truncated}
    return Result(outcome=outcome, data=declared_data(call.definition, answer.fields), about=about)


def with_progress(result: Result, journey: Journey) -> Result:
    """With the journey's id, and the step that is due."""
    about = {CORRELATION_ID: journey.state.correlation_id}
    return replace(result, about=about, next=journey.next())


async def advance(
    call: HttpCall,
    journey: OpenJourney,
    values: Mapping[str, Any],
    answer: Answer,
    guesses: Guesses | None = None,
) -> Result:
    """Keep what the answer established, and say what comes next."""
    step = journey.step
    facts = established(step, values, answer)
    if facts is None:
        return await _step_failed(call, journey, answer, guesses)
    if guesses:
        await guesses.check()
    await journey.change(lambda latest: latest.after(step, facts | latest.token(step)))
    if step.token_minutes:
        token = {step.gives: journey.current.facts[step.gives]}
        answer = replace(answer, fields=answer.fields | token)
    return with_progress(plain_result(answer, call), journey.current)


async def _step_failed(
    call: HttpCall, journey: OpenJourney, answer: Answer, guesses: Guesses | None
) -> Result:
    step = journey.step
    is_locked = await guesses.count_wrong() if guesses else False
    await journey.change(lambda latest: latest.after(step, {}))
    sentences = [step.otherwise] if step.otherwise else []
    if is_locked:
        sentences.append(_NOW_LOCKED)
    result = with_progress(plain_result(answer, call), journey.current)
    # Only a question can be answered better the next time.
    goes_on = step.ask and not is_locked and not call.definition.phone_argument
    return replace(result, message=" ".join(sentences), next=result.next if goes_on else None)


def established(step: Step, values: Mapping[str, Any], answer: Answer) -> dict[str, Any] | None:
    """The facts that the step established, or `None` if it did not succeed."""
    # A missing field is no "yes".
    is_as_expected = all(answer.fields.get(name) == value for name, value in step.when.items())
    if not (answer.is_found and is_as_expected):
        return None
    # The declared fields stand over the response, so that a kept list holds nothing undeclared.
    response = answer.fields
    if isinstance(answer.response, dict):
        response = answer.response | answer.fields
    kept = fill(step.keeps, {**values, RESPONSE: response})
    facts = {name: value for name, value in kept.items() if value}
    if CUSTOMER in step.carries and CUSTOMER not in values[JOURNEY]:
        facts.setdefault(CUSTOMER, values[CUSTOMER])
    if step.token_minutes or step.gives in facts:
        return facts
    return None
