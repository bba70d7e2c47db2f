"""What every HTTP route needs: its token, its body within a limit, and refusals as JSON."""

from collections.abc import Awaitable, Callable, Sequence

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute

from shared.wire import CallError, ErrorCode

Routes = Sequence[BaseRoute]
Endpoint = Callable[[Request], Awaitable[Response]]

_STATUS = {
    ErrorCode.INVALID_ARGUMENTS: 400,
    ErrorCode.INVALID_PERIOD: 400,
    ErrorCode.UNAUTHENTICATED: 401,
    ErrorCode.NOT_FOUND: 404,
    ErrorCode.UNKNOWN_TOOL: 404,
    ErrorCode.CHANNEL_CHANGED: 409,
    ErrorCode.CUSTOMER_CHANGED: 409,
    ErrorCode.ALREADY_DONE: 409,
    ErrorCode.IDEMPOTENCY_CONFLICT: 409,
    ErrorCode.SOURCE_REFUSED: 422,
    ErrorCode.TOO_MANY_SUBSCRIPTIONS: 422,
    ErrorCode.TOO_FREQUENT: 422,
    ErrorCode.NO_WHATSAPP: 422,
    ErrorCode.RATE_LIMITED: 429,
    ErrorCode.LOCKED: 429,
    ErrorCode.SOURCE_NOT_CONFIGURED: 501,
    ErrorCode.OPERATION_UNKNOWN: 501,
    ErrorCode.RESTRICTION_NOT_APPLIED: 501,
    ErrorCode.DEFINITION_MISMATCH: 501,
    ErrorCode.SOURCE_FAILED: 502,
    ErrorCode.SOURCE_UNAVAILABLE: 503,
    ErrorCode.AGENT_OFFLINE: 503,
    ErrorCode.AGENT_BUSY: 503,
    ErrorCode.UNAVAILABLE: 503,
    ErrorCode.INTERNAL: 503,
    ErrorCode.SOURCE_TIMEOUT: 504,
}
_RETRY_SECONDS = {429: 60, 503: 2}

NO_TOKEN = "Send a valid token as `Authorization: Bearer <token>` or `x-mcp-token: <token>`."  # noqa: S105


class BodyTooLargeError(Exception):
    """The request is over its route's limit."""


async def read_body(request: Request, *, max_bytes: int) -> bytes:
    too_large = BodyTooLargeError(f"The body is over the limit of {max_bytes} bytes.")
    if int(request.headers.get("content-length", 0)) > max_bytes:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > max_bytes:
            raise too_large
    return bytes(body)


def token_in(headers: Headers) -> str | None:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else headers.get("x-mcp-token")


def error_response(status: int, code: str, message: str) -> Response:
    return JSONResponse({"code": code, "message": message}, status)


def status_of(error: CallError) -> tuple[int, dict[str, str]]:
    """403, unless the code has a better status; and the headers that go with it."""
    status = _STATUS.get(error.code, 403)
    wait_seconds = error.details.get("retryAfterSeconds", _RETRY_SECONDS.get(status))
    if wait_seconds:
        return status, {"Retry-After": str(wait_seconds)}
    if status == 401:
        return status, {"WWW-Authenticate": "Bearer"}
    return status, {}


def refusals_as_json(endpoint: Endpoint) -> Endpoint:
    """A `CallError` becomes `{code, message}`."""

    async def answer(request: Request) -> Response:
        try:
            return await endpoint(request)
        except CallError as error:
            return JSONResponse(error.to_wire(), *status_of(error))

    return answer
