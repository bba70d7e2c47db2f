"""What a caller may see. Arguments can narrow it, and nothing can widen it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from mcp_server.auth.callers import Caller
from mcp_server.auth.credentials import EVERY
from mcp_server.auth.people import Person
from mcp_server.tools.packs import Pack
from mcp_server.tools.tool import Tool
from shared.tenants.tenant import Tenant
from shared.wire import Branch, CallError, ErrorCode, Restrictions


class Directory(Protocol):
    async def channels(self, tenant_id: str) -> Sequence[str]: ...

    async def find(
        self, tenant_id: str, channels: Sequence[str], user_ids: Sequence[str]
    ) -> list[Person]: ...

    async def tenant_branches(self, tenant: Tenant) -> tuple[Branch, ...]: ...


@dataclass(frozen=True, slots=True)
class View:
    """A caller's rights inside one tenant."""

    tenant: Tenant
    person: Person | None
    branches: tuple[Branch, ...]
    max_info_level: int | None
    """`None` is every level."""

    @property
    def only(self) -> Restrictions:
        return self.person.only if self.person else {}

    def shows(self, level: int) -> bool:
        return self.max_info_level is None or level <= self.max_info_level

    def opens(self, tool: Tool) -> bool:
        """Whether a tool that the caller may use is still open once the person is known."""
        return not self.person or _has(self.person, tool)

    def branch(self, code: str) -> Branch:
        found = [branch for branch in self.branches if branch.code == code]
        if not found:
            found = [each for each in self.branches if each.code.casefold() == code.casefold()]
        if len(found) == 1:
            return found[0]
        codes = ", ".join(branch.code for branch in self.branches)
        hint = f"Choose one of: {codes}." if codes else "Ask the administrator for one."
        raise CallError(ErrorCode.BRANCH_NOT_ALLOWED, f"Unknown branch {code!r}. {hint}")


def may_use(caller: Caller, tool: Tool) -> bool:
    definition = tool.definition
    if caller.person and not _has(caller.person, tool):
        return False
    if caller.kind == "guest" and not (definition.guests and definition.lowest_level == 1):
        return False
    # The tool's file may have changed since a subscription saved a call to it.
    if caller.sender and caller.sender.run and (definition.writes or tool.signature.journey):
        return False
    if caller.scopes is None:
        return definition.annotations.read_only_hint
    return _covers(caller.scopes, definition.scope)


def choose_tenant(caller: Caller, tenant_id: str | None) -> Tenant | None:
    """The named tenant, or the only one. `None` when the caller has to say which."""
    if tenant_id is None:
        return caller.only_tenant
    if tenant_id not in caller.tenants:
        message = f"Unknown tenant {tenant_id!r}. Call whoami to see this credential's tenants."
        raise CallError(ErrorCode.TENANT_NOT_ALLOWED, message)
    return caller.tenants[tenant_id]


async def view_of(
    caller: Caller,
    tenant: Tenant,
    people: Directory,
    *,
    user_id: str | None = None,
    channel: str | None = None,
) -> View:
    person = caller.person
    if user_id is not None:
        channels = [channel] if channel else await people.channels(tenant.tenant_id)
        person = _named_person(caller, await people.find(tenant.tenant_id, channels, [user_id]))
    if person:
        return View(tenant, person, _within(tenant, person.branches), person.max_info_level)
    if caller.kind == "guest":
        return View(tenant, None, (), caller.max_info_level)
    return View(tenant, None, await people.tenant_branches(tenant), None)


def _named_person(caller: Caller, found: list[Person]) -> Person:
    if caller.kind != "integrator":
        if caller.person and any(person.id == caller.person.id for person in found):
            return caller.person
        message = "This credential acts only as its own person. Leave userId out."
    elif len(found) > 1:
        message = "Several people have this userId. Add channel to say which."
    elif found and found[0].active:
        return found[0]
    else:
        message = "No active person has this userId. Check it, and the channel."
    raise CallError(ErrorCode.USER_NOT_ALLOWED, message)


def _within(tenant: Tenant, branches: tuple[Branch, ...]) -> tuple[Branch, ...]:
    """A tenant's own list bounds its people's: on a shared database, nothing else does."""
    if tenant.branches is None:
        return branches
    listed = {branch.code: branch for branch in tenant.branches}
    allowed = [branch for branch in branches if branch.code in listed]
    return tuple(branch if branch.description else listed[branch.code] for branch in allowed)


def _has(person: Person, tool: Tool) -> bool:
    definition = tool.definition
    high_enough = definition.lowest_level <= person.max_info_level
    is_granted = high_enough and _covers(person.scopes, definition.scope)
    return is_granted and definition.respects(person.only)


def _covers(scopes: frozenset[str], scope: str) -> bool:
    return scope in scopes or EVERY in scopes


def visitor_of(packs: Mapping[str, Pack], tenant: Tenant) -> Caller | None:
    """A guest of a tenant that, as far as the gate can see, has only its published packs."""
    public = {name for name in tenant.public_packs if name in packs and packs[name].public}
    published = tuple(name for name in tenant.packs if name in public)
    if not published:
        return None
    return Caller(
        kind="guest",
        credential_id=f"public:{tenant.tenant_id}",
        name=None,
        tenants={tenant.tenant_id: tenant.model_copy(update={"packs": published})},
        scopes=frozenset({EVERY}),
    )
