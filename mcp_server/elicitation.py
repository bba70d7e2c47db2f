"""Having a client put a tool's terms to its user, out of the model's reach."""

from dataclasses import dataclass

import mcp_types
from mcp.server.session import ServerSession

from mcp_server.calls import Result
from shared.wire import CONFIRMATION_ID

_FIRST_MODERN = "2026-07-28"
_QUESTION = "confirmation"
_ACCEPT = "aceito"
_FORM = {
    "type": "object",
    "properties": {_ACCEPT: {"type": "boolean", "title": "Aceito estes termos"}},
    "required": [_ACCEPT],
}


@dataclass(frozen=True)
class Answer:
    confirmation_id: str | None
    """`None` unless the user accepted."""


def is_modern(session: ServerSession) -> bool:
    return session.protocol_version >= _FIRST_MODERN


def is_supported(session: ServerSession) -> bool:
    """An older client can be asked only over stdio: stateless HTTP has no way back to it."""
    offered = session.client_capabilities.elicitation if session.client_capabilities else None
    has_forms = offered is not None and (offered.form is not None or offered.url is None)
    return has_forms and (is_modern(session) or session.can_send_request)


def question(result: Result) -> mcp_types.InputRequiredResult:
    """The client repeats the call with the answer. The id is no use to any other caller."""
    form = mcp_types.ElicitRequestFormParams(message=result["terms"], requested_schema=_FORM)
    return mcp_types.InputRequiredResult(
        input_requests={_QUESTION: mcp_types.ElicitRequest(params=form)},
        request_state=result[CONFIRMATION_ID],
    )


def answer_in(params: mcp_types.CallToolRequestParams) -> Answer | None:
    response = (params.input_responses or {}).get(_QUESTION)
    if not isinstance(response, mcp_types.ElicitResult):
        return None
    return _answer(response, params.request_state)


async def ask_now(session: ServerSession, result: Result) -> Answer:
    return _answer(await session.elicit_form(result["terms"], _FORM), result[CONFIRMATION_ID])


def declined(result: Result) -> Result:
    kept = {key: value for key, value in result.items() if key not in (CONFIRMATION_ID, "next")}
    return kept | {"message": "A pessoa não aceitou os termos. Nada foi feito."}


def _answer(response: mcp_types.ElicitResult, confirmation_id: str | None) -> Answer:
    is_yes = response.action == "accept" and (response.content or {}).get(_ACCEPT) is True
    return Answer(confirmation_id if is_yes else None)
