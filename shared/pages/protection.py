"""What keeps other sites out of the pages: headers, cookies and the check on forms."""

import hmac
from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import Response

from shared.db.keyring import Keyring

_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def content_policy(*, leaves_site: bool = False) -> str:
    # Browsers hold every redirect after a form to form-action, even the other site's own.
    return _POLICY if leaves_site else f"{_POLICY}; form-action 'self'"


def harden(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Content-Security-Policy", content_policy())
    return response


@dataclass(frozen=True)
class Cookies:
    secure: bool

    def get(self, request: Request, name: str) -> str:
        return request.cookies.get(self._full(name), "")

    def set(self, response: Response, name: str, value: str, *, max_age: int | None = None) -> None:
        response.set_cookie(self._full(name), value, max_age, secure=self.secure, httponly=True)

    def delete(self, response: Response, name: str) -> None:
        self.set(response, name, "", max_age=0)

    def _full(self, name: str) -> str:
        # With this prefix, a sibling subdomain cannot plant the cookie.
        return f"{'__Host-' if self.secure else ''}guarita_{name}"


def csrf_token(keyring: Keyring, cookie: str) -> str:
    return keyring.fingerprint(cookie, tenant_id="/csrf").hex()


def is_own_form(request: Request, *, sent: str, expected: str) -> bool:
    from_here = request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")
    return from_here and hmac.compare_digest(sent.encode(), expected.encode())
