"""From a token to who is calling, before any tool code runs."""

import hmac
from collections.abc import Mapping
from dataclasses import dataclass

import structlog
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, Response

from mcp_server.audit import Audit, Entry
from mcp_server.auth import credentials
from mcp_server.auth.callers import Caller, RefusedError
from mcp_server.auth.credentials import EVERY, Credential, hash_token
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
from mcp_server.auth.people import People, Person
from mcp_server.rate_limits import RateLimits
from mcp_server.settings import ServerSettings
from shared.db.store import Store
from shared.tenants.tenant import Tenant
from shared.web.requests import NO_TOKEN
from shared.web.sender_tokens import Sender, verify_sender
from shared.wire import CallError, ErrorCode

# No stored credential's id can hold a colon.
_SERVER_CREDENTIAL = Credential("env:MCP_SERVER_TOKEN", allowed_tenant_ids=[EVERY])


class Bearers:
    def __init__(self, store: Store, settings: ServerSettings) -> None:
        self._store, self._settings = store, settings
        self._uses = LastUses(store.db)
        # The operator wrote these addresses, and an issuer is often on the internal network.
        self._key_sets = KeySets("any")
        token = settings.mcp_server_token
        self._server_token_hash = hash_token(token.get_secret_value()) if token else b""

    async def find(self, token: str) -> Credential | None:
        """Also one that no longer works, for the audit. Raises `KeysUnavailableError`."""
        store, settings, token_hash = self._store, self._settings, hash_token(token)
        if hmac.compare_digest(token_hash, self._server_token_hash):
            return _SERVER_CREDENTIAL
        if token.startswith(ACCESS_PREFIX):
            grant_id = verify_access(token, store.keyring, settings)
            return await grant_credential(store, settings, grant_id) if grant_id else None
        found = await self._issued(token) or await credentials.find_credential(store, token_hash)
        if found and found.works:
            self._uses.note(found.id)
        return found

    async def get(self, credential_id: str) -> Credential | None:
        if credential_id == _SERVER_CREDENTIAL.id:
            return _SERVER_CREDENTIAL if self._server_token_hash else None
        if grant_id := grant_id_in(credential_id):
            return await grant_credential(self._store, self._settings, grant_id)
        return await credentials.get_credential(self._store, credential_id)

    async def aclose(self) -> None:
        await self._uses.aclose()

    async def _issued(self, token: str) -> Credential | None:
        """The credential whose issuer signed this JWT."""
        if token.count(".") != 2 or not (claims := unverified_claims(token)):
            return None
        for credential in await credentials.jwt_credentials(self._store):
            rule = credential.jwt
            if (
                rule
                and rule.issuer == claims.get("iss")
                and rule.subject in (None, claims.get("sub"))
            ):
                keys = await self._key_sets.keys_for(token, rule.jwks_url)
                if verified_claims(
                    token, keys, issuer=rule.issuer, audiences=[rule.audience], subject=rule.subject
                ):
                    return credential
        return None


_NO_CAP = frozenset({EVERY})
_NO_ACCESS = "This person or company has no active access. Ask the administrator."


class Callers:
    def __init__(self, store: Store, people: People, settings: ServerSettings) -> None:
        self._store, self._people = store, people
        self._bearers, self._trusts = Bearers(store, settings), settings.trusts

    async def resolve(self, token: str | None) -> Caller:
        """Raises `RefusedError` unless `token` is good and someone active stands behind it."""
        if not token or not self._trusts(token):
            raise RefusedError(ErrorCode.UNAUTHENTICATED, NO_TOKEN)
        if sender := verify_sender(token, self._store.keyring.sender_token_key):
            return await self._sender(sender)
        try:
            credential = await self._bearers.find(token)
        except KeysUnavailableError as error:
            message = "The keys of this token's issuer cannot be read. Try again."
            raise RefusedError(ErrorCode.UNAVAILABLE, message) from error
        if credential is None or not credential.works:
            credential_id = credential.id if credential else None
            raise RefusedError(ErrorCode.UNAUTHENTICATED, NO_TOKEN, credential_id=credential_id)
        return await self.holder(credential)

    async def impersonate(self, tenant: Tenant, user: str) -> Caller:
        """A person as an operator tries them. `user` is a user id, or `channel/userId`."""
        tenant_id, (channel, _, user_id) = tenant.tenant_id, user.partition("/")
        channels = await self._people.channels(tenant_id)
        if channel not in channels or not user_id:
            found = await self._people.find(tenant_id, channels, [user])
        else:
            found = await self._people.find(tenant_id, [channel], [user_id])
        if len(found) != 1:
            message = (
                f"{len(found)} people of {tenant_id} are {user!r}. Name one as channel/userId."
            )
            raise CallError(ErrorCode.USER_NOT_ALLOWED, message)
        credential = Credential("cli:operator", person_id=found[0].id)
        return await self.holder(credential)

    async def holder(self, credential: Credential) -> Caller:
        """Whoever stands behind a credential that has been proven."""
        person = await self._people.get(credential.person_id) if credential.person_id else None
        tenant_ids = [person.tenant_id] if person else credential.allowed_tenant_ids or []
        tenants = await self._reach(tenant_ids)
        if (not tenants and EVERY not in tenant_ids) or (person and not person.active):
            raise RefusedError(
                ErrorCode.ACCESS_DENIED,
                _NO_ACCESS,
                credential_id=credential.id,
                tenant_id=person.tenant_id if person else None,
                person=person,
            )
        if person:
            return Caller("person", credential.id, person.name, tenants, _NO_CAP, person)
        scopes = None if credential.scopes is None else frozenset(credential.scopes)
        return Caller("integrator", credential.id, credential.name, tenants, scopes)

    async def aclose(self) -> None:
        await self._bearers.aclose()

    async def _sender(self, sender: Sender) -> Caller:
        credential_id = sender.credential_id or f"conversation:{sender.conversation_id}"
        tenants, trace_id = await self._reach([sender.tenant_id]), sender.trace_id
        # Two people behind one sender's ids is a mistake in the records, and opens neither.
        found = await self._people.find(sender.tenant_id, [sender.channel], sender.user_ids)
        person = found[0] if len(found) == 1 else None
        if tenants and person and person.active:
            cap = await self._cap(sender.credential_id, person)
            if cap != frozenset():
                return Caller(
                    "person", credential_id, person.name, tenants, cap, person, trace_id, sender
                )
        guest_scopes = tenants[sender.tenant_id].guests.scopes if tenants else ()
        if guest_scopes and not found and not sender.credential_id:
            return Caller(
                "guest",
                credential_id,
                None,
                tenants,
                frozenset(guest_scopes),
                None,
                trace_id,
                sender,
            )
        raise RefusedError(
            ErrorCode.ACCESS_DENIED,
            _NO_ACCESS,
            credential_id=credential_id,
            tenant_id=sender.tenant_id,
            person=person,
            trace_id=trace_id,
        )

    async def _cap(self, credential_id: str | None, person: Person) -> frozenset[str] | None:
        """The scopes that a credential leaves to `person`, as it stands now. Empty if none."""
        if credential_id is None:
            return _NO_CAP
        credential = await self._bearers.get(credential_id)
        if credential is None or not credential.works:
            return frozenset()
        if credential.person_id == person.id:
            return _NO_CAP
        if not {person.tenant_id, EVERY} & set(credential.allowed_tenant_ids or ()):
            return frozenset()
        return None if credential.scopes is None else frozenset(credential.scopes)

    async def _reach(self, tenant_ids: list[str]) -> Mapping[str, Tenant]:
        store = self._store.tenants

        async def load() -> dict[str, Tenant] | None:
            every = EVERY in tenant_ids
            found = await store.all() if every else [await store.get(id_) for id_ in tenant_ids]
            return {
                tenant.tenant_id: tenant for tenant in found if tenant and tenant.active
            } or None

        return await self._store.cache.get(("reach", *tenant_ids), load) or {}


log = structlog.get_logger()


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
            # Anyone can knock without a credential, so those rows are capped.
            if refusal.credential_id or not await self.rate_limits.seconds_to_wait(
                "strangers", per_minute=self.settings.person_calls_per_minute
            ):
                person_id = refusal.person.id if refusal.person else None
                entry = Entry(refusal.trace_id, refusal.credential_id, refusal.tenant_id, person_id)
                await self.audit.record(entry, refusal.code)
            raise

    def refusal_response(
        self, refusal: RefusedError, body: object, request: HTTPConnection
    ) -> Response:
        if refusal.code is ErrorCode.UNAUTHENTICATED:
            return JSONResponse(body, 401, {"WWW-Authenticate": challenge(request, self.settings)})
        if refusal.code is ErrorCode.UNAVAILABLE:
            return JSONResponse(body, 503, {"Retry-After": str(RETRY_SECONDS)})
        return JSONResponse(body, 403)
