"""From a token to who is calling, before any tool code runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from mcp_server.bearers import Bearers
from mcp_server.credentials import EVERY, Credential
from mcp_server.oauth.key_sets import KeysUnavailableError
from mcp_server.people import People, Person
from mcp_server.settings import ServerSettings
from shared.db.store import Store
from shared.tenants.tenant import Tenant
from shared.web.requests import NO_TOKEN
from shared.web.sender_tokens import Sender, verify_sender
from shared.wire import CallError, ErrorCode, new_trace_id

_NO_CAP = frozenset({EVERY})
_GUEST_LEVEL = 1


@dataclass(frozen=True, slots=True)
class Caller:
    kind: Literal["person", "guest", "integrator"]
    credential_id: str
    name: str | None
    tenants: Mapping[str, Tenant]
    """The active tenants within reach."""
    scopes: frozenset[str] | None
    """A cap, beside the person's own scopes. `None` is every read-only tool."""
    person: Person | None = None
    trace_id: str = field(default_factory=new_trace_id)
    sender: Sender | None = None
    """Set when the bridge calls for someone who wrote in."""
    is_local: bool = False
    """The user of this machine, whom `stdio --pack` serves without a token."""

    def has_scope(self, scope: str) -> bool:
        """Whether the scope is granted by name or by `*`, which an absent cap does not do."""
        if self.kind == "guest":
            return False
        grants = [self.scopes or frozenset(), *([self.person.scopes] if self.person else [])]
        return all(scope in granted or EVERY in granted for granted in grants)

    @property
    def max_info_level(self) -> int | None:
        """`None` is every level."""
        if self.person:
            return self.person.max_info_level
        return _GUEST_LEVEL if self.kind == "guest" else None

    @property
    def only_tenant(self) -> Tenant | None:
        return next(iter(self.tenants.values())) if len(self.tenants) == 1 else None


class RefusedError(CallError):
    """Turned away at the door. Carries whatever the audit can say about who it was."""

    def __init__(
        self,
        code: ErrorCode,
        message: str,
        *,
        credential_id: str | None = None,
        tenant_id: str | None = None,
        person: Person | None = None,
        trace_id: str | None = None,
    ) -> None:
        super().__init__(code, message)
        self.credential_id, self.tenant_id, self.person = credential_id, tenant_id, person
        self.trace_id = trace_id or new_trace_id()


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
