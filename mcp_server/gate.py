"""The one path for a tool call, whatever transport it came by.

caller → rate limit → tool visible → arguments valid → tenant and branch allowed →
journey step allowed → run → drop what is above the caller's level → audit committed → result
"""

import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import structlog

from mcp_server import whoami
from mcp_server.audit import Audit, Entry
from mcp_server.auth.callers import Caller
from mcp_server.kinds.http.runner import Actions
from mcp_server.kinds.python import Call
from mcp_server.kinds.sql.runner import call_report
from mcp_server.rate_limits import RateLimits
from mcp_server.settings import ServerSettings
from mcp_server.sources.databases import Sources
from mcp_server.tools.call import BARE, Admitted, Envelope, Result
from mcp_server.tools.catalog import Catalog, Tool
from mcp_server.tools.permissions import Directory, View, choose_tenant, may_use, view_of
from mcp_server.tools.results import ask_to_choose, rate_limited
from mcp_server.tools.switches import Switches
from shared.errors import DatabaseUnavailableError
from shared.process.tracing import annotate, begin_trace
from shared.tenants.tenant import Tenant
from shared.wire import SCHEMA_VERSION, WHOAMI, CallError, Choice, ErrorCode

log = structlog.get_logger()

_COULD_BE_A_TOOL = re.compile(r"[A-Za-z](?:[A-Za-z_]|[0-9](?![0-9]{4})){0,63}")


@dataclass(frozen=True)
class Gate:
    settings: ServerSettings
    catalog: Catalog
    switches: Callable[[], Awaitable[Switches]]
    people: Directory
    sources: Sources
    actions: Actions
    rate_limits: RateLimits
    audit: Audit

    async def tools_for(self, caller: Caller, view: View | None = None) -> list[Tool]:
        """Where tenants have different tools of one name, the first tenant's stands for it."""
        allowed, tools = await self.switches(), dict[str, Tool]()
        for tenant in [view.tenant] if view else caller.tenants.values():
            for name, tool in self.catalog.of(tenant.tenant_id).items():
                if name not in tools and _is_open(tool, caller, tenant, allowed):
                    tools[name] = tool
        return [tool for tool in tools.values() if not view or view.opens(tool)]

    async def call(
        self, caller: Caller, name: str, arguments: Mapping[str, Any], envelope: Envelope = BARE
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
            subject=envelope.subject,
        )
        try:
            with begin_trace("call", caller.trace_id):
                result = await self._call(caller, name, arguments, envelope, entry)
        except CallError as error:
            await self._record(entry, error.code, cause=error.__cause__)
            raise
        except Exception as error:
            failure = _unexpected(error, entry)
            await self._record(entry, failure.code, cause=error)
            raise failure from error
        await self._record(entry, result["outcome"])
        return {
            "schemaVersion": SCHEMA_VERSION,
            "toolName": name,
            **result,
            # A repeated write answers with the trace of the call that made it.
            "traceId": entry.trace_label or result.get("traceId", entry.trace_id),
        }

    async def _call(
        self,
        caller: Caller,
        name: str,
        arguments: Mapping[str, Any],
        envelope: Envelope,
        entry: Entry,
    ) -> Result:
        await self._count_call(caller)
        caller = _narrowed(caller, envelope.tenant_id)
        if name == WHOAMI:
            annotate(tool=name)
            return await self._whoami(caller, arguments, entry)

        if (tool := await self._find(caller, name, arguments.get("tenantId"))) is None:
            raise await self._unknown_tool(caller, name)
        annotate(tool=name)
        entry.tool, arguments = name, tool.checker.decode(arguments)
        tool.checker.check(arguments, max_depth=self.settings.max_json_depth)
        if tool.handler and not tool.handler.takes_call:
            return await tool.handler.run(arguments, caller.max_info_level)

        # Only a SQL tool's arguments can narrow a call to a person.
        narrowing = arguments if tool.definition.sql else {"tenantId": arguments.get("tenantId")}
        entry.trace_label = narrowing.get("traceId")
        if (view := await self._view(caller, narrowing, entry)) is None:
            return _ask_tenant(name, caller)
        if not view.opens(tool):
            raise await self._unknown_tool(caller, name, view)
        return await self._run(Admitted(caller, view, tool, arguments, envelope, entry))

    async def _run(self, call: Admitted) -> Result:
        if handler := call.tool.handler:
            about = Call(call.caller, call.view.tenant, call.tool.pack, self.settings)
            return await handler.run(call.arguments, call.caller.max_info_level, about)
        if call.tool.definition.http:
            return await self.actions.run(call)
        return await call_report(call, self.sources, self.settings)

    async def _whoami(self, caller: Caller, arguments: Mapping[str, Any], entry: Entry) -> Result:
        whoami.CHECKER.check(arguments, max_depth=self.settings.max_json_depth)
        view = await self._view(caller, arguments, entry)
        if view is None and "userId" in arguments:
            return _ask_tenant(WHOAMI, caller)
        return whoami.describe_caller(
            caller, view, await self.tools_for(caller, view), self.catalog
        )

    async def _find(self, caller: Caller, name: str, tenant_id: object) -> Tool | None:
        """The named tenant's tool, else that of any tenant within reach."""
        named = caller.tenants.get(tenant_id) if isinstance(tenant_id, str) else None
        allowed = await self.switches()
        for tenant in [named] if named else caller.tenants.values():
            tool = self.catalog.of(tenant.tenant_id).get(name)
            if tool and _is_open(tool, caller, tenant, allowed):
                return tool
        return None

    async def _view(
        self, caller: Caller, arguments: Mapping[str, Any], entry: Entry
    ) -> View | None:
        if (tenant := choose_tenant(caller, arguments.get("tenantId"))) is None:
            return None
        entry.tenant_id = tenant.tenant_id
        annotate(tenant=tenant.tenant_id)
        user_id, channel = arguments.get("userId"), arguments.get("channel")
        view = await view_of(caller, tenant, self.people, user_id=user_id, channel=channel)
        entry.person_id = view.person.id if view.person else None
        return view

    async def _count_call(self, caller: Caller) -> None:
        # A person has one allowance, however many channels and credentials they use.
        key = f"person:{caller.person.id}" if caller.person else f"caller:{caller.credential_id}"
        limit = self.settings.person_calls_per_minute
        if caller.kind == "integrator":
            limit = self.settings.integrator_calls_per_minute
        if wait := await self.rate_limits.seconds_to_wait(key, per_minute=limit):
            raise rate_limited(f"Over {limit} calls a minute.", wait)

    async def _unknown_tool(self, caller: Caller, name: str, view: View | None = None) -> CallError:
        tools = await self.tools_for(caller, view)
        names = ", ".join([*(tool.definition.name for tool in tools), WHOAMI])
        return CallError(
            ErrorCode.UNKNOWN_TOOL, f"Unknown tool {name[:64]!r}. Use one of: {names}."
        )

    async def _record(self, entry: Entry, result: str, cause: BaseException | None = None) -> None:
        fields = {"tool": entry.tool, "tenant": entry.tenant_id, "trace_id": entry.trace_id}
        if cause:
            log.error("tool_failed", result=result, exc_info=cause, **fields)
        try:
            await self.audit.record(entry, result)
        except Exception as error:
            log.exception("audit_failed", result=result, **fields)
            raise _unexpected(error, entry) from error
        log.info("tool_called", result=result, **fields)


def _is_open(tool: Tool, caller: Caller, tenant: Tenant, allowed: Switches) -> bool:
    is_on = tool.definition.active and allowed.allow(tenant.tenant_id, tool.definition.name)
    return is_on and tool.pack in tenant.packs and may_use(caller, tool)


def _narrowed(caller: Caller, tenant_id: str | None) -> Caller:
    if tenant_id and (tenant := choose_tenant(caller, tenant_id)):
        return replace(caller, tenants={tenant_id: tenant})
    return caller


def _ask_tenant(tool: str, caller: Caller) -> Result:
    choices = [Choice(value=id_, label=tenant.name) for id_, tenant in caller.tenants.items()]
    return ask_to_choose(tool, "tenantId", "De qual empresa?", choices)


def _unexpected(error: Exception, entry: Entry) -> CallError:
    if isinstance(error, DatabaseUnavailableError):
        return CallError(ErrorCode.UNAVAILABLE, "Guarita's database is not answering. Try again.")
    message = f"Something broke on the server. Give the operator the trace id {entry.trace_id}."
    return CallError(ErrorCode.INTERNAL, message)
