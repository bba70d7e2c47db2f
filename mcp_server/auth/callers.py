"""Who a request is from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from mcp_server.auth.credentials import EVERY
from mcp_server.auth.owners import conversation_owner, person_owner
from mcp_server.auth.people import Person
from shared.tenants.tenant import Tenant
from shared.web.sender_tokens import Sender
from shared.wire import CallError, ErrorCode, new_trace_id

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
        if self.person and not _grants(self.person.scopes, scope):
            return False
        return self.scopes is not None and _grants(self.scopes, scope)

    @property
    def max_info_level(self) -> int | None:
        """`None` is every level."""
        if self.person:
            return self.person.max_info_level
        return _GUEST_LEVEL if self.kind == "guest" else None

    @property
    def owner(self) -> str:
        """Whose journeys, keys and confirmations it can reach."""
        if self.sender:
            return conversation_owner(self.sender.conversation_id)
        if self.person:
            return person_owner(self.person.id)
        return self.credential_id

    @property
    def only_tenant(self) -> Tenant | None:
        return next(iter(self.tenants.values())) if len(self.tenants) == 1 else None


def _grants(scopes: frozenset[str], scope: str) -> bool:
    return scope in scopes or EVERY in scopes


class RefusedError(CallError):
    """A token that opens nothing. Carries whatever the audit can say about who it was."""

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
        self.credential_id = credential_id
        self.tenant_id = tenant_id
        self.person = person
        self.trace_id = trace_id or new_trace_id()
