"""The one path for a tool call, whatever transport it came by and whatever kind the tool is.

caller → rate limit → tool visible → arguments valid → tenant, person and branch allowed →
run by its kind → drop what is above the caller's level → audit committed → result
"""

import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import structlog

from mcp_server import whoami
from mcp_server.audit import Audit, Entry
from mcp_server.auth.callers import Caller
from mcp_server.rate_limits import RateLimits
from mcp_server.settings import ServerSettings
from mcp_server.subscriptions.tools import SubscriptionCall, SubscriptionTools, may_subscribe
from mcp_server.tools.call import NO_CONTEXT, AdmittedCall, CallContext
from mcp_server.tools.catalog import Catalog
from mcp_server.tools.coverage import Coverage, settle_coverage
from mcp_server.tools.kind import Run
from mcp_server.tools.permissions import Directory, View, choose_tenant, may_use, view_of
from mcp_server.tools.results import (
    Result,
    ask_to_choose,
    database_unavailable,
    rate_limited,
    visible_part,
)
from mcp_server.tools.switches import Switches
from mcp_server.tools.taught_words import TaughtWords
from mcp_server.tools.tool import Tool
from shared.definitions.tool import ToolDefinition
from shared.errors import DatabaseUnavailableError
from shared.process.tracing import annotate, begin_trace
from shared.sql.connection_faults import unreached
from shared.subscriptions.wire import SUBSCRIPTION_TOOLS
from shared.tenants.tenant import Tenant
from shared.wire import BRANCH_ARGUMENT, WHOAMI, CallError, Choice, ErrorCode

log = structlog.get_logger()

_COULD_BE_A_TOOL = re.compile(r"[A-Za-z](?:[A-Za-z_]|[0-9](?![0-9]{4})){0,63}")


@dataclass(frozen=True, kw_only=True)
class Gate:
    settings: ServerSettings
    catalog: Catalog
    switches: Callable[[], Awaitable[Switches]]
    taught_words: Callable[[str], Awaitable[TaughtWords]]
    people: Directory
    rate_limits: RateLimits
    audit: Audit
    run: Run[ToolDefinition]
    subscriptions: SubscriptionTools | None = None
    """`None` for a pack that is served alone."""

    async def tools_for(self, caller: Caller, view: View | None = None) -> list[Tool]:
        """Where tenants have different tools of one name, the first tenant's stands for it."""
        switches = await self.switches()
        tenants = [view.tenant] if view else caller.tenants.values()
        level = view.max_info_level if view else caller.max_info_level
        tools: dict[str, Tool] = {}
        for tenant in tenants:
            for name, tool in self.catalog.of(tenant.tenant_id).items():
                if name not in tools and _is_open(tool, caller, tenant, switches):
                    tools[name] = tool
        if may_subscribe(caller):
            tools = {name: tool for name, tool in tools.items() if name not in SUBSCRIPTION_TOOLS}
        offered = [tool.at(level) for tool in tools.values() if not view or view.opens(tool)]
        only_tenant = view.tenant if view else caller.only_tenant
        if only_tenant is None:
            return offered
        taught = await self.taught_words(only_tenant.tenant_id)
        return [taught.added_to(tool) for tool in offered]

    async def call(
        self,
        caller: Caller,
        name: str,
        arguments: Mapping[str, Any],
        context: CallContext = NO_CONTEXT,
    ) -> Result:
        """Run a tool, or raise `CallError`. Nothing is returned unless its audit row is stored."""
        tenant = caller.only_tenant
        entry = Entry(
            trace_id=caller.trace_id,
            credential_id=caller.credential_id,
            tenant_id=tenant.tenant_id if tenant else None,
            person_id=caller.person.id if caller.person else None,
            # An unknown name is the caller's own text, and may hold anything.
            tool=name if _COULD_BE_A_TOOL.fullmatch(name) else None,
            subject=context.subject,
        )
        try:
            with begin_trace("call", caller.trace_id):
                result = await self._call(caller, name, arguments, context, entry)
        except CallError as error:
            await self._record(entry, error.code, cause=error.__cause__, why=unreached(error))
            raise
        except Exception as error:
            failure = _unexpected(error, entry)
            await self._record(entry, failure.code, cause=error)
            raise failure from error
        await self._record(entry, result.outcome)
        trace_id = entry.trace_label or result.trace_id or entry.trace_id
        return replace(result, tool_name=name, trace_id=trace_id)

    async def _call(
        self,
        caller: Caller,
        name: str,
        arguments: Mapping[str, Any],
        context: CallContext,
        entry: Entry,
    ) -> Result:
        await self._count_call(caller)
        caller = _narrowed(caller, context.tenant_id)
        if name == WHOAMI:
            annotate(tool=name)
            return await self._whoami(caller, arguments, entry)
        if name in SUBSCRIPTION_TOOLS and may_subscribe(caller):
            annotate(tool=name)
            return await self._subscribe(caller, name, arguments, context, entry)

        tenant, tool = await self._find(caller, name, arguments.get("tenantId"))
        annotate(tool=name)
        entry.tool = name
        max_depth = self.settings.max_json_depth
        arguments = tool.at(caller.max_info_level).checker.read(arguments, max_depth=max_depth)

        view = await self._view_for(tool, tenant, caller, arguments, entry)
        if view is None:
            return _ask_tenant(name, caller)
        if not view.opens(tool):
            raise await self._unknown_tool(caller, name, view)
        if tool.by_level and view.max_info_level != caller.max_info_level:
            # An integrator has named a person, who may ask for less.
            tool.at(view.max_info_level).checker.check(arguments, max_depth=max_depth)

        asked_on = caller.sender.written_on if caller.sender else None
        coverage = settle_coverage(
            tool, view, arguments, max_days=self.settings.max_period_days, asked_on=asked_on
        )
        if coverage.needs_choice:
            return _ask_branch(name, view, coverage)
        if coverage.only_branch:
            entry.branch_id = coverage.only_branch.code

        call = AdmittedCall(
            caller=caller,
            view=view,
            tool=tool,
            arguments=arguments,
            coverage=coverage,
            context=context,
            entry=entry,
        )
        result = _naming_its_branch(await self.run(call), call)
        return visible_part(result, tool.definition, view.max_info_level)

    async def _whoami(self, caller: Caller, arguments: Mapping[str, Any], entry: Entry) -> Result:
        arguments = whoami.CHECKER.read(arguments, max_depth=self.settings.max_json_depth)
        view = await self._view(caller, arguments, entry)
        if view is None and "userId" in arguments:
            return _ask_tenant(WHOAMI, caller)
        tools = await self.tools_for(caller, view)
        return whoami.describe_caller(caller, view, tools, self.catalog)

    async def _subscribe(
        self,
        caller: Caller,
        name: str,
        arguments: Mapping[str, Any],
        context: CallContext,
        entry: Entry,
    ) -> Result:
        view = await self._view(caller, {}, entry)
        if not (self.subscriptions and view and view.person):
            raise await self._unknown_tool(caller, name)
        call = SubscriptionCall(
            name=name,
            arguments=arguments,
            caller=caller,
            owner=view.person,
            view=view,
            tools={tool.definition.name: tool for tool in await self.tools_for(caller, view)},
            try_call=partial(self.call, caller, context=CallContext(is_trial=True)),
            context=context,
            entry=entry,
        )
        return await self.subscriptions.run(call)

    async def _find(self, caller: Caller, name: str, tenant_id: object) -> tuple[Tenant, Tool]:
        """The named tenant's tool, else that of any tenant within reach."""
        named = caller.tenants.get(tenant_id) if isinstance(tenant_id, str) else None
        tenants = [named] if named else caller.tenants.values()
        switches = await self.switches()
        for tenant in tenants:
            tool = self.catalog.of(tenant.tenant_id).get(name)
            if tool and _is_open(tool, caller, tenant, switches):
                return tenant, tool
        raise await self._unknown_tool(caller, name)

    async def _view_for(
        self,
        tool: Tool,
        found_in: Tenant,
        caller: Caller,
        arguments: Mapping[str, Any],
        entry: Entry,
    ) -> View | None:
        narrowed_by = tool.signature.narrowed_by
        if not narrowed_by:
            # It is the same for every tenant, so nobody has to choose one.
            return await view_of(caller, found_in, self.people)
        # Only these: an HTTP tool may have a `userId` of its own, which means something else.
        identity = {name: arguments[name] for name in narrowed_by if name in arguments}
        entry.trace_label = identity.get("traceId")
        return await self._view(caller, identity, entry)

    async def _view(self, caller: Caller, identity: Mapping[str, Any], entry: Entry) -> View | None:
        """`None` if the caller has several tenants and named none."""
        tenant = choose_tenant(caller, identity.get("tenantId"))
        if tenant is None:
            return None
        entry.tenant_id = tenant.tenant_id
        annotate(tenant=tenant.tenant_id)
        view = await view_of(
            caller,
            tenant,
            self.people,
            user_id=identity.get("userId"),
            channel=identity.get("channel"),
        )
        entry.person_id = view.person.id if view.person else None
        return view

    async def _count_call(self, caller: Caller) -> None:
        # A person has one allowance, however many channels and credentials they use.
        key = f"person:{caller.person.id}" if caller.person else f"caller:{caller.credential_id}"
        limit = self.settings.person_calls_per_minute
        if caller.kind == "integrator":
            limit = self.settings.integrator_calls_per_minute
        wait_seconds = await self.rate_limits.seconds_to_wait(key, per_minute=limit)
        if wait_seconds:
            raise rate_limited(f"Over {limit} calls a minute.", wait_seconds)

    async def _unknown_tool(self, caller: Caller, name: str, view: View | None = None) -> CallError:
        tools = await self.tools_for(caller, view)
        own = SUBSCRIPTION_TOOLS if may_subscribe(caller) else ()
        names = ", ".join([*(tool.definition.name for tool in tools), *own, WHOAMI])
        message = f"Unknown tool {name[:64]!r}. Use one of: {names}."
        return CallError(ErrorCode.UNKNOWN_TOOL, message)

    async def _record(
        self, entry: Entry, result: str, cause: BaseException | None = None, why: str | None = None
    ) -> None:
        fields = {"tool": entry.tool, "tenant": entry.tenant_id, "trace_id": entry.trace_id}
        if cause:
            log.error("tool_failed", result=result, why=why, exc_info=cause, **fields)
        try:
            await self.audit.record(entry, result)
        except Exception as error:
            log.exception("audit_failed", result=result, **fields)
            raise _unexpected(error, entry) from error
        log.info("tool_called", result=result, **fields)


def _is_open(tool: Tool, caller: Caller, tenant: Tenant, switches: Switches) -> bool:
    is_on = tool.definition.active and switches.allow(tenant.tenant_id, tool.definition.name)
    return is_on and tool.pack in tenant.packs and may_use(caller, tool)


def _narrowed(caller: Caller, tenant_id: str | None) -> Caller:
    tenant = choose_tenant(caller, tenant_id) if tenant_id else None
    if tenant is None:
        return caller
    return replace(caller, tenants={tenant.tenant_id: tenant})


def _ask_tenant(tool: str, caller: Caller) -> Result:
    choices = [Choice(value=id_, label=tenant.name) for id_, tenant in caller.tenants.items()]
    return ask_to_choose(tool, "tenantId", "De qual empresa?", choices)


def _ask_branch(tool: str, view: View, coverage: Coverage) -> Result:
    choices = map(Choice.of_branch, coverage.branches)
    question = ask_to_choose(tool, BRANCH_ARGUMENT, "De qual filial?", choices)
    return replace(question, about={"tenantId": view.tenant.tenant_id, **coverage.to_wire()})


def _naming_its_branch(result: Result, call: AdmittedCall) -> Result:
    """The caller may not have named it. A tool with such a field of its own says it already."""
    branch = call.coverage.only_branch
    if not branch or BRANCH_ARGUMENT in result.about or BRANCH_ARGUMENT in call.definition.outputs:
        return result
    return replace(result, about={**result.about, BRANCH_ARGUMENT: branch.code})


def _unexpected(error: Exception, entry: Entry) -> CallError:
    if isinstance(error, DatabaseUnavailableError):
        return database_unavailable()
    message = f"Something broke on the server. Give the operator the trace id {entry.trace_id}."
    return CallError(ErrorCode.INTERNAL, message)
