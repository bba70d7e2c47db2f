"""The pages on which a person signs in, sees what a client will get, and decides."""

import time
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import structlog
from cryptography.exceptions import InvalidTag
from starlette.responses import Response

from mcp_server.auth.accounts import Account, Accounts, SignInError
from mcp_server.auth.callers import RefusedError
from mcp_server.auth.credentials import Credential, hash_token
from mcp_server.auth.oauth.addresses import issuer_of, site_of
from mcp_server.auth.oauth.errors import OAuthError
from mcp_server.oauth.authorization import Authorization
from mcp_server.oauth.parameters import Parameters
from mcp_server.oauth.registration import Registry
from mcp_server.services import Services
from mcp_server.tools.permissions import view_of
from shared.pages.visits import Visit

log = structlog.get_logger()

_DECIDE_WITHIN_SECONDS = 600
_NO_ACCESS = "Esta conta não tem acesso ativo aos dados de uma empresa. Fale com quem administra."
_TOO_SLOW = "O tempo para responder acabou. Entre de novo."


class AuthorizePages:
    """No session is kept, so each new connection asks for the password and for consent."""

    def __init__(self, services: Services, registry: Registry) -> None:
        self._services = services
        self._registry = registry
        self._accounts = Accounts(services.store, services.rate_limits, services.settings)

    async def authorize(self, visit: Visit) -> Response:
        request = visit.request
        query = Parameters(request.query_params)
        try:
            issuer = issuer_of(request, self._services.settings)
            client = await self._registry.find(query.require("client_id"), request)
            asked = Authorization.read(query, client, issuer)
        except OAuthError as error:
            status = 400 if error.status == 401 else error.status
            return visit.render("refused.html", status=status, detail=str(error))
        try:
            asked.check()
        except OAuthError as error:
            return visit.redirect(asked.answer(error.to_wire()))
        if not visit.is_post:
            return _sign_in_page(visit, asked)
        if visit.field("decision"):
            return await self._decide(visit, asked)
        return await self._sign_in(visit, asked)

    async def _sign_in(self, visit: Visit, asked: Authorization) -> Response:
        address = visit.request.client.host if visit.request.client else ""
        try:
            account = await self._accounts.sign_in(
                visit.field("username"), visit.field("password"), address=address
            )
        except SignInError as error:
            status = 429 if error.retry_after_seconds else 400
            return _sign_in_page(visit, asked, str(error), status)
        rights = await self._rights(account)
        if rights is None:
            return _sign_in_page(visit, asked, _NO_ACCESS, 403)
        proof = [account.username, account.stamp, time.time() + _DECIDE_WITHIN_SECONDS]
        ticket = visit.store.keyring.seal(proof, tenant_id=_binding(visit)).hex()
        return _render(visit, asked, "consent.html", ticket=ticket, account=account, **rights)

    async def _rights(self, account: Account) -> dict[str, Any] | None:
        """What the client would see, from the same code that will answer it."""
        services = self._services
        try:
            caller = await services.callers.holder(Credential("", person_id=account.person_id))
        except RefusedError:
            return None
        [tenant] = caller.tenants.values()
        tools = await services.gate.tools_for(caller)
        return {
            "view": await view_of(caller, tenant, services.people),
            "tools": [tool.listing for tool in tools],
        }

    async def _decide(self, visit: Visit, asked: Authorization) -> Response:
        if visit.field("decision") != "allow":
            refusal = OAuthError("access_denied", "The person did not allow it.")
            return visit.redirect(asked.answer(refusal.to_wire()))
        account = await self._ticket_holder(visit)
        if account is None:
            return _sign_in_page(visit, asked, _TOO_SLOW, 400)
        log.info("oauth_approved", client=asked.client.id, person=str(account.person_id))
        return visit.redirect(await asked.approve(visit.store.db, account))

    async def _ticket_holder(self, visit: Visit) -> Account | None:
        with suppress(ValueError, InvalidTag):
            ticket = bytes.fromhex(visit.field("ticket"))
            username, stamp, until = visit.store.keyring.unseal(ticket, tenant_id=_binding(visit))
            account = await self._accounts.get(username)
            if account and account.stamp == stamp and time.time() < until:
                return account
        return None


def _binding(visit: Visit) -> str:
    """A sign-in counts only in the same browser, and for the request that it was shown."""
    asked = visit.request.query_params.multi_items()
    return f":consent {visit.csrf_token} {hash_token(repr(asked)).hex()}"


def _sign_in_page(
    visit: Visit, asked: Authorization, error: str = "", status: int = 200
) -> Response:
    return _render(visit, asked, "sign_in.html", status=status, error=error)


def _render(visit: Visit, asked: Authorization, template: str, **context: Any) -> Response:
    client = asked.client
    return visit.render(
        template,
        # Browsers apply form-action to every redirect after a form, and the client's may be many.
        leaves_site=True,
        client=client,
        publisher=urlsplit(client.id).hostname if client.origin == "document" else None,
        destination=site_of(asked.redirect_uri),
        **context,
    )
