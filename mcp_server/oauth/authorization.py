"""A client's request for access, and the answers that the browser carries back to it."""

import re
import secrets
from dataclasses import dataclass
from datetime import timedelta
from urllib.parse import urlencode

from mcp_server.auth.accounts import Account
from mcp_server.auth.credentials import hash_token
from mcp_server.auth.oauth.addresses import MCP_PATH, check_resources, is_registered
from mcp_server.auth.oauth.clients import Client
from mcp_server.auth.oauth.errors import OAuthError
from mcp_server.oauth.parameters import Parameters
from shared.db.database import Database

# Long enough for someone to paste the address into a terminal on another machine.
CODE_LIFETIME = timedelta(minutes=5)

_CHALLENGE = re.compile(r"[A-Za-z0-9_-]{43}")


@dataclass(frozen=True)
class Authorization:
    """Exists only for a redirect address that is the client's, so it may be sent anything."""

    client: Client
    redirect_uri: str
    issuer: str
    query: Parameters

    @classmethod
    def read(cls, query: Parameters, client: Client, issuer: str) -> "Authorization":
        only = client.redirect_uris[0] if len(client.redirect_uris) == 1 else ""
        redirect_uri = query.get("redirect_uri") or only
        if not is_registered(redirect_uri, client.redirect_uris):
            raise OAuthError(
                "invalid_request", "redirect_uri is not one that the client registered."
            )
        return cls(client, redirect_uri, issuer, query)

    def check(self) -> None:
        query = self.query
        query.get("state")  # Raises if it is repeated.
        if query.require("response_type") != "code":
            raise OAuthError("unsupported_response_type", "Use response_type=code.")
        is_s256 = query.get("code_challenge_method") == "S256"
        if not (is_s256 and _CHALLENGE.fullmatch(query.get("code_challenge"))):
            raise OAuthError("invalid_request", "Send a code_challenge, with the method S256.")
        check_resources(query.all("resource"), self.issuer + MCP_PATH)

    def answer(self, fields: dict[str, str]) -> str:
        """Where to send the browser."""
        state = [("state", value) for value in self.query.all("state")[:1]]
        query = urlencode([*fields.items(), *state, ("iss", self.issuer)])
        separator = "&" if "?" in self.redirect_uri else "?"
        return f"{self.redirect_uri}{separator}{query}"

    async def approve(self, db: Database, account: Account) -> str:
        """Record the grant. Returns the address that delivers its code."""
        code = secrets.token_urlsafe(32)
        await db.execute("DELETE FROM oauth_grants WHERE expires_at < now()")
        await db.execute(
            """
            INSERT INTO oauth_grants (client_id, username, account_stamp, resource, code_hash,
                                      code_challenge, redirect_uri, expires_at)
            VALUES (%(client)s, %(username)s, %(stamp)s, %(resource)s, %(code)s, %(challenge)s,
                    %(redirect_uri)s, now() + %(lifetime)s)
            """,
            {
                "client": self.client.id,
                "username": account.username,
                "stamp": account.stamp,
                "resource": self.issuer + MCP_PATH,
                "code": hash_token(code),
                "challenge": self.query.get("code_challenge"),
                "redirect_uri": self.redirect_uri,
                "lifetime": CODE_LIFETIME,
            },
        )
        return self.answer({"code": code})
