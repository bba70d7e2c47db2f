"""Refusals in OAuth's own terms."""

from collections.abc import Mapping


class OAuthError(Exception):
    def __init__(
        self,
        code: str,
        description: str,
        *,
        status: int = 400,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(description)
        self.code = code
        self.status = status
        self.headers = headers

    def to_wire(self) -> dict[str, str]:
        return {"error": self.code, "error_description": str(self)}


def invalid_grant(description: str) -> OAuthError:
    return OAuthError("invalid_grant", description)


def invalid_client(description: str) -> OAuthError:
    challenge = {"WWW-Authenticate": 'Basic realm="guarita"'}
    return OAuthError("invalid_client", description, status=401, headers=challenge)


def try_later(description: str, seconds: int, *, status: int) -> OAuthError:
    headers = {"Retry-After": str(seconds)}
    return OAuthError("temporarily_unavailable", description, status=status, headers=headers)
