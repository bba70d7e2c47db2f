"""The parameters of an OAuth request, from a query or a form."""

from starlette.datastructures import QueryParams
from starlette.requests import Request

from mcp_server.auth.oauth.errors import OAuthError
from shared.web.requests import read_body

_FORM = "application/x-www-form-urlencoded"
_MAX_BYTES = 16 * 1024


class Parameters:
    """As RFC 6749 has it, an empty one is absent and a repeated one is an error."""

    def __init__(self, values: QueryParams) -> None:
        self._values = values

    def all(self, name: str) -> list[str]:
        return list(filter(None, self._values.getlist(name)))

    def get(self, name: str) -> str:
        values = self.all(name)
        if len(values) > 1:
            raise OAuthError("invalid_request", f"{name} is repeated.")
        return values[0] if values else ""

    def require(self, name: str) -> str:
        value = self.get(name)
        if not value:
            raise OAuthError("invalid_request", f"{name} is missing.")
        return value


async def read_form(request: Request) -> Parameters:
    if not request.headers.get("content-type", "").lower().startswith(_FORM):
        raise OAuthError("invalid_request", f"Send the parameters as {_FORM}.")
    return Parameters(QueryParams(await read_body(request, max_bytes=_MAX_BYTES)))
