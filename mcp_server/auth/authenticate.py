"""From a token to who is calling, before any tool code runs.

A request passes down through three classes:

- `Authenticator` is what a transport calls. It audits a refusal, and answers it over HTTP.
- `Callers` decides who stands behind the token, and which tenants and scopes they reach.
- `_CredentialFinder` knows each form of token, and finds the credential that it proves.
"""

from __future__ import annotations

import hmac
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import structlog
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, Response

from mcp_server.audit import Audit, Entry
from mcp_server.auth.callers import Caller, RefusedError
from mcp_server.auth.credentials import (
    EVERY,
    Credential,
    find_credential,
    get_credential,
    hash_token,
    jwt_credentials,
)
from mcp_server.auth.key_sets import (
    RETRY_SECONDS,
    KeySets,
    KeysUnavailableError,
    unverified_claims,
    verified_claims,
)
from mcp_server.auth.last_uses import LastUses
from mcp_server.auth.oauth.addresses import challenge
from mcp_server.auth.oauth.grants import grant_credential, grant_id_in
from mcp_server.auth.oauth.tokens import ACCESS_PREFIX, verify_access
from mcp_server.auth.owners import conversation_owner
from mcp_server.auth.people import People, Person
from mcp_server.rate_limits import RateLimits
from mcp_server.settings import ServerSettings
from shared.db.store import Store
from shared.tenants.tenant import Tenant
from shared.web.requests import NO_TOKEN
from shared.web.sender_tokens import Sender, verify_sender
from shared.wire import CallError, ErrorCode

log = structlog.get_logger()

# No stored credential's id can hold a colon.
_SERVER_CREDENTIAL = Credential("env:MCP_SERVER_TOKEN", allowed_tenant_ids=[EVERY])

_EVERY_SCOPE = frozenset({EVERY})
_NO_SCOPE = frozenset[str]()
_NO_ACCESS = "This person or company has no active access. Ask the administrator."


@dataclass(frozen=True)
class Authenticator:
    settings: ServerSettings
    callers: Callers
    rate_limits: RateLimits
    audit: Audit

    async def admit(self, token: str | None) -> Caller:
        """Who `token` stands for. Raises `RefusedError`, once the refusal is audited."""
        try:
            return await self.callers.resolve(token)
        except RefusedError as refusal:
            log.info("caller_refused", code=refusal.code, trace_id=refusal.trace_id)
            await self._audit_refusal(refusal)
            raise

    def refusal_response(
        self, refusal: RefusedError, body: object, request: HTTPConnection
    ) -> Response:
        if refusal.code is ErrorCode.UNAUTHENTICATED:
            return JSONResponse(body, 401, {"WWW-Authenticate": challenge(request, self.settings)})
        if refusal.code is ErrorCode.UNAVAILABLE:
            return JSONResponse(body, 503, {"Retry-After": str(RETRY_SECONDS)})
        return JSONResponse(body, 403)

    async def _audit_refusal(self, refusal: RefusedError) -> None:
        # All who come with no credential share one allowance.
        key = f"refused:{refusal.credential_id}" if refusal.credential_id else "strangers"
        per_minute = self.settings.person_calls_per_minute
        wait_seconds = await self.rate_limits.seconds_to_wait(key, per_minute=per_minute)
        entry = Entry(
            trace_id=refusal.trace_id,
            credential_id=refusal.credential_id,
            tenant_id=refusal.tenant_id,
            person_id=refusal.person.id if refusal.person else None,
            is_over_rate=wait_seconds > 0,
        )
        await self.audit.record(entry, refusal.code)


class Callers:
    def __init__(self, store: Store, people: People, settings: ServerSettings) -> None:
        self._store = store
        self._people = people
        self._settings = settings
        self._credentials = _CredentialFinder(store, settings)

    async def resolve(self, token: str | None) -> Caller:
        """Raises `RefusedError` unless `token` is good and someone active stands behind it."""
        if not token or not self._settings.trusts(token):
            raise RefusedError(ErrorCode.UNAUTHENTICATED, NO_TOKEN)
        sender = verify_sender(token, self._store.keyring.sender_token_key)
        if sender:
            return await self._resolve_sender(sender)
        try:
            credential = await self._credentials.by_token(token)
        except KeysUnavailableError as error:
            message = "The keys of this token's issuer cannot be read. Try again."
            raise RefusedError(ErrorCode.UNAVAILABLE, message) from error
        if credential is None:
            raise RefusedError(ErrorCode.UNAUTHENTICATED, NO_TOKEN)
        if not credential.works:
            raise RefusedError(ErrorCode.UNAUTHENTICATED, NO_TOKEN, credential_id=credential.id)
        return await self.holder(credential)

    async def holder(self, credential: Credential) -> Caller:
        """The person or the integrator behind a credential that has been proven."""
        person = await self._people.get(credential.person_id) if credential.person_id else None
        if person:
            return await self._as_person(credential, person)
        return await self._as_integrator(credential)

    async def impersonate(self, tenant: Tenant, user: str) -> Caller:
        """A person as an operator tries them. `user` is a user id, or `channel/userId`."""
        tenant_id = tenant.tenant_id
        channels = await self._people.channels(tenant_id)
        channel, _, user_id = user.partition("/")
        if channel in channels and user_id:
            found = await self._people.find(tenant_id, [channel], [user_id])
        else:
            found = await self._people.find(tenant_id, channels, [user])
        if len(found) != 1:
            raise CallError(
                ErrorCode.USER_NOT_ALLOWED,
                f"{len(found)} people of {tenant_id} are {user!r}. Name one as channel/userId.",
            )
        return await self.holder(Credential("cli:operator", person_id=found[0].id))

    async def aclose(self) -> None:
        await self._credentials.aclose()

    async def _as_person(self, credential: Credential, person: Person) -> Caller:
        tenants = await self._active_tenants([person.tenant_id])
        if not (tenants and person.active):
            raise RefusedError(
                ErrorCode.ACCESS_DENIED,
                _NO_ACCESS,
                credential_id=credential.id,
                tenant_id=person.tenant_id,
                person=person,
            )
        return Caller(
            kind="person",
            credential_id=credential.id,
            name=person.name,
            tenants=tenants,
            scopes=_EVERY_SCOPE,
            person=person,
        )

    async def _as_integrator(self, credential: Credential) -> Caller:
        tenant_ids = credential.allowed_tenant_ids or []
        tenants = await self._active_tenants(tenant_ids)
        # A credential for every tenant works even before there is one.
        if not tenants and EVERY not in tenant_ids:
            raise RefusedError(ErrorCode.ACCESS_DENIED, _NO_ACCESS, credential_id=credential.id)
        return Caller(
            kind="integrator",
            credential_id=credential.id,
            name=credential.name,
            tenants=tenants,
            scopes=_scopes_of(credential),
        )

    async def _resolve_sender(self, sender: Sender) -> Caller:
        """Someone who wrote in, for whom a worker is calling: a person, or else a guest."""
        credential_id = sender.credential_id or conversation_owner(sender.conversation_id)
        run = sender.run
        if run and not sender.credential_id:
            credential_id = f"subscription:{run.subscription_id}"
        tenants = await self._active_tenants([sender.tenant_id])
        found = await self._people.find(sender.tenant_id, [sender.channel], sender.user_ids)
        # Two people behind one sender's ids is a mistake in the records, and opens neither.
        person = found[0] if len(found) == 1 else None
        if run and person and person.id != run.owner_id:
            person = None

        if tenants and person and person.active:
            scopes = await self._scopes_left_to(person, sender.credential_id)
            if scopes != _NO_SCOPE:
                return Caller(
                    kind="person",
                    credential_id=credential_id,
                    name=person.name,
                    tenants=tenants,
                    scopes=scopes,
                    person=person,
                    trace_id=sender.trace_id,
                    sender=sender,
                )

        guest_scopes = tenants[sender.tenant_id].guests.scopes if tenants else ()
        if guest_scopes and not (found or sender.credential_id or run):
            return Caller(
                kind="guest",
                credential_id=credential_id,
                name=None,
                tenants=tenants,
                scopes=frozenset(guest_scopes),
                trace_id=sender.trace_id,
                sender=sender,
            )

        raise RefusedError(
            ErrorCode.ACCESS_DENIED,
            _NO_ACCESS,
            credential_id=credential_id,
            tenant_id=sender.tenant_id,
            person=person,
            trace_id=sender.trace_id,
        )

    async def _scopes_left_to(
        self, person: Person, credential_id: str | None
    ) -> frozenset[str] | None:
        """A sender stays within the rights of the credential that vouched for them, if one did.

        It is read again here, since it may have been revoked while the message waited.
        """
        if credential_id is None:
            return _EVERY_SCOPE
        credential = await self._credentials.by_id(credential_id)
        if credential is None or not credential.works:
            return _NO_SCOPE
        if credential.person_id == person.id:
            return _EVERY_SCOPE
        tenant_ids = credential.allowed_tenant_ids or ()
        if person.tenant_id in tenant_ids or EVERY in tenant_ids:
            return _scopes_of(credential)
        return _NO_SCOPE

    async def _active_tenants(self, tenant_ids: list[str]) -> Mapping[str, Tenant]:
        async def load() -> dict[str, Tenant] | None:
            tenants = self._store.tenants
            named: Sequence[Tenant | None]
            if EVERY in tenant_ids:
                named = await tenants.all()
            else:
                named = [await tenants.get(tenant_id) for tenant_id in tenant_ids]
            active = {tenant.tenant_id: tenant for tenant in named if tenant and tenant.active}
            return active or None

        return await self._store.cache.get(("active tenants", *tenant_ids), load) or {}


def _scopes_of(credential: Credential) -> frozenset[str] | None:
    return None if credential.scopes is None else frozenset(credential.scopes)


class _CredentialFinder:
    """Also finds a credential that no longer works, so that the audit can name it."""

    def __init__(self, store: Store, settings: ServerSettings) -> None:
        self._store = store
        self._settings = settings
        self._last_uses = LastUses(store.db)
        # The operator wrote these addresses, and an issuer is often on the internal network.
        self._key_sets = KeySets("any")
        token = settings.mcp_server_token
        self._server_token_hash = hash_token(token.get_secret_value()) if token else b""

    async def by_token(self, token: str) -> Credential | None:
        """`token` is MCP_SERVER_TOKEN, an OAuth access token, an issuer's JWT or a stored token.

        Raises `KeysUnavailableError` for a JWT whose issuer cannot be reached.
        """
        token_hash = hash_token(token)
        if hmac.compare_digest(token_hash, self._server_token_hash):
            return _SERVER_CREDENTIAL
        if token.startswith(ACCESS_PREFIX):
            grant_id = verify_access(token, self._store.keyring, self._settings)
            if grant_id is None:
                return None
            return await grant_credential(self._store, self._settings, grant_id)
        credential = await self._by_jwt(token) or await find_credential(self._store, token_hash)
        if credential and credential.works:
            self._last_uses.note(credential.id)
        return credential

    async def by_id(self, credential_id: str) -> Credential | None:
        if credential_id == _SERVER_CREDENTIAL.id:
            return _SERVER_CREDENTIAL if self._server_token_hash else None
        grant_id = grant_id_in(credential_id)
        if grant_id:
            return await grant_credential(self._store, self._settings, grant_id)
        return await get_credential(self._store, credential_id)

    async def aclose(self) -> None:
        await self._last_uses.aclose()

    async def _by_jwt(self, token: str) -> Credential | None:
        """The credential whose issuer signed `token`, if it is a JWT."""
        if token.count(".") != 2:
            return None
        claims = unverified_claims(token)
        if not claims:
            return None
        for credential in await jwt_credentials(self._store):
            rule = credential.jwt
            if rule is None or not rule.covers(claims):
                continue
            keys = await self._key_sets.keys_for(token, rule.jwks_url)
            if verified_claims(
                token, keys, issuer=rule.issuer, audiences=[rule.audience], subject=rule.subject
            ):
                return credential
        return None
