"""The server's own addresses, and those to which a client may have a browser sent."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator, AnyHttpUrl
from starlette.requests import HTTPConnection

from mcp_server.auth.oauth.errors import OAuthError
from mcp_server.settings import ServerSettings
from shared.process.settings import Settings
from shared.web.requests import token_in

MCP_PATH = "/mcp"
RESOURCE_METADATA_PATH = "/.well-known/oauth-protected-resource"
PREFIX = "/oauth"
SCOPE = "mcp"
"""The only one. What a token opens is its person's profile, and not something a client asks for."""

# Patterns and not a URL parser, whose idea of the host may differ from a browser's.
_LOOPBACK = re.compile(r"(https?://(?:localhost|127\.0\.0\.1|\[::1\]))(?::\d{1,5})?(?=[/?]|\Z)")
_HTTPS = re.compile(r"https://([A-Za-z0-9.-]+)(?::\d{1,5})?(?=[/?]|\Z)")
# RFC 8252 asks apps for a reversed domain name. These editors keep to their own.
_APP = re.compile(r"([a-z][a-z0-9-]*(?:\.[a-z0-9-]+)+|cursor|vscode|vscode-insiders):/")
_DOCUMENT = re.compile(r"(?!.*/\.\.?(?:[/?]|\Z))https?://[^/?@]+/[^?].*")
_URI = re.compile(r"[\w.~:/?\[\]@!$&'()*+,;=%-]{1,1000}", re.ASCII)


def find_issuer(request: HTTPConnection, settings: Settings) -> str | None:
    """`PUBLIC_URL`, else this machine as the client spelt it, which clients compare strictly."""
    public_url = _public_url(settings)
    if public_url:
        return public_url
    typed = f"http://{request.headers.get('host', '').lower()}"
    return _as_url(typed) if _LOOPBACK.fullmatch(typed) else None


def issuer_of(request: HTTPConnection, settings: Settings) -> str:
    issuer = find_issuer(request, settings)
    if issuer:
        return issuer
    why = "To sign in from another machine, the operator must set PUBLIC_URL."
    raise OAuthError("server_error", why, status=421)


def is_own_resource(resource: str, settings: Settings) -> bool:
    """Whether a token for `resource` is meant for this server, as it is set up now."""
    origin = resource.removesuffix(MCP_PATH)
    public_url = _public_url(settings)
    return origin == public_url if public_url else bool(_LOOPBACK.fullmatch(origin))


def check_resources(asked: Iterable[str], resource: str) -> None:
    """Clients differ over case, the default port and the last slash, and some drop the path."""

    def plain(url: str) -> str:
        return re.sub(r":443(?=/|\Z)", "", url.lower()).removesuffix("/").removesuffix(MCP_PATH)

    if any(plain(url) != plain(resource) for url in asked):
        raise OAuthError("invalid_target", f"The only resource here is {resource}.")


def is_document_url(client_id: str) -> bool:
    """Whether a client id can be the address of a Client ID Metadata Document."""
    return bool(_URI.fullmatch(client_id) and _DOCUMENT.fullmatch(client_id))


def check_redirect_uri(uri: str) -> str:
    if not (_URI.fullmatch(uri) and (_LOOPBACK.match(uri) or _HTTPS.match(uri) or _APP.match(uri))):
        raise ValueError(
            "must be https, http on localhost, 127.0.0.1 or [::1], or an app's own scheme such as "
            "com.example.app:/, with no user name and no fragment"
        )
    return uri


RedirectUri = Annotated[str, AfterValidator(check_redirect_uri)]


def is_registered(uri: str, registered: Iterable[str]) -> bool:
    """Exactly, but for a loopback port: an app takes whichever is free."""
    return _without_port(uri) in map(_without_port, registered)


def site_of(uri: str) -> str | None:
    """The host that a redirect leads to. `None` for a program on the person's own computer."""
    match = _HTTPS.match(uri)
    return match[1].lower() if match and not _LOOPBACK.match(uri) else None


def _public_url(settings: Settings) -> str | None:
    return _as_url(settings.public_url) if settings.public_url else None


@lru_cache(maxsize=64)
def _as_url(text: str) -> str | None:
    """As clients and the metadata will spell it: in lower case, without a default port."""
    try:
        return str(AnyHttpUrl(text)).rstrip("/")
    except ValueError:
        return None


def _without_port(uri: str) -> str:
    match = _LOOPBACK.match(uri)
    return match[1] + uri[match.end() :] if match else uri


def challenge(request: HTTPConnection, settings: ServerSettings) -> str:
    """The `WWW-Authenticate` of a 401."""
    parts = ['realm="guarita"']
    if token_in(request.headers):
        parts.append('error="invalid_token"')
    issuer = find_issuer(request, settings)
    if issuer:
        url = issuer + RESOURCE_METADATA_PATH + resource_path(request.scope["path"])
        parts += [f'resource_metadata="{url}"', f'scope="{SCOPE}"']
    return f"Bearer {', '.join(parts)}"


def resource_path(path: str) -> str:
    """claude.ai wants the resource to be the very address that was pasted, last slash included."""
    return f"{MCP_PATH}/" if path.endswith(f"{MCP_PATH}/") else MCP_PATH
