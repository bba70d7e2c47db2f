"""Python tools: a function in a pack, which takes the arguments by name."""

import asyncio
import inspect
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from contextvars import copy_context
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from mcp_server.auth.callers import Caller
from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import source_type
from mcp_server.tools.call import AdmittedCall
from mcp_server.tools.kind import Kind, Resources, Run
from mcp_server.tools.listing import declared_fields
from mcp_server.tools.packs import pack_module
from mcp_server.tools.results import Result, declared_data
from mcp_server.tools.tool import Signature, SourceUse, Tool
from shared.definitions.library import LoadedTool
from shared.definitions.python import PythonDefinition
from shared.documents import DocumentError
from shared.tenants.tenant import Tenant
from shared.wire import BRANCH_ARGUMENT, MARKDOWN, Next, Outcome

_THREADS = 32

Returned = dict[str, Any]
"""What a function returns: the tool's fields, with `outcome` and `next` if it has to say them."""


def ask_for(argument: str, prompt: str) -> Returned:
    """The part of a result that asks the user for `argument`, to call the same tool again."""
    return {"outcome": "needs_input", "next": {"argument": argument, "prompt": prompt}}


def markdown(text: str, outcome: Outcome = "ok") -> Returned:
    """The result of a tool whose definition says `result: markdown`."""
    return {"outcome": outcome, MARKDOWN: text}


class Call:
    """Who is calling, for a function that has a parameter named `call`."""

    def __init__(
        self, caller: Caller, tenant: Tenant, source: str, settings: ServerSettings
    ) -> None:
        self._caller = caller
        self.tenant_id: str = tenant.tenant_id
        self.caller_name: str | None = caller.name
        self.data_dir: Path = settings.guarita_data_dir
        self.wants_sample: bool = source_type(tenant, source, settings) == "mock"
        self.is_local: bool = caller.is_local
        """Whether the pack is served alone, to the user of this machine."""

    def has_scope(self, scope: str) -> bool:
        return self._caller.has_scope(scope)


class PythonKind(Kind[PythonDefinition]):
    definition = PythonDefinition

    def signature(self, tool: LoadedTool[PythonDefinition]) -> Signature:
        try:
            handler = _handler_of(tool)
        except Exception as error:
            # An operator's module can fail in any way, and must not take the other tools along.
            fault = f"python: the pack has no function {tool.definition.python}"
            if tool.pack_folder:
                fault += f" ({type(error).__name__}: {error})"
            raise DocumentError(tool.path, [fault]) from error
        is_per_branch = tool.definition.is_per_branch
        return Signature(
            narrowed_by=("tenantId",) if handler.takes_call or is_per_branch else (),
            branches="one" if is_per_branch else None,
            result_fields=declared_fields(tool.definition),
            source=SourceUse(tool.source, types=()) if handler.takes_call else None,
        )

    def check_tool(self, tool: Tool[PythonDefinition]) -> Iterable[str]:
        definition = tool.definition
        handler = _handler_of(tool)
        is_given_branch = handler.takes_branch or BRANCH_ARGUMENT in definition.arguments
        if definition.is_per_branch and not is_given_branch:
            yield "perBranch: its function has no `branchId`, so every branch gets the same answer"

    @asynccontextmanager
    async def open(self, resources: Resources) -> AsyncIterator[Run[PythonDefinition]]:
        # Not the loop's own few threads, which look names up and read files for everyone.
        threads = ThreadPoolExecutor(_THREADS, "python-tools")
        try:
            yield partial(_run, resources.settings, threads)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)


@dataclass(frozen=True)
class _Handler:
    function: Callable[..., Returned | Awaitable[Returned]]
    takes_call: bool
    takes_branch: bool

    async def call(self, arguments: dict[str, Any], threads: ThreadPoolExecutor) -> Returned:
        """A plain function runs in a thread, so that it cannot stall the server."""
        bound = partial(self.function, **arguments)
        if inspect.iscoroutinefunction(self.function):
            returned = bound()
        else:
            loop = asyncio.get_running_loop()
            returned = await loop.run_in_executor(threads, copy_context().run, bound)
        return await returned if inspect.isawaitable(returned) else returned


def _handler_of(tool: LoadedTool[PythonDefinition]) -> _Handler:
    return _find_handler(tool.pack, tool.pack_folder, tool.definition.python)


@cache
def _find_handler(pack: str, own_folder: Path | None, reference: str) -> _Handler:
    """Always in the pack's own folder: no code is loaded from a tenant's."""
    module_name, _, name = reference.partition(":")
    function = getattr(pack_module(pack, own_folder, module_name), name)
    parameters = inspect.signature(function).parameters
    return _Handler(
        function, takes_call="call" in parameters, takes_branch=BRANCH_ARGUMENT in parameters
    )


async def _run(
    settings: ServerSettings, threads: ThreadPoolExecutor, call: AdmittedCall[PythonDefinition]
) -> Result:
    definition = call.definition
    handler = _handler_of(call.tool)
    arguments = call.own_arguments()
    if BRANCH_ARGUMENT not in definition.arguments and not handler.takes_branch:
        arguments.pop(BRANCH_ARGUMENT, None)
    if handler.takes_call:
        arguments["call"] = Call(call.caller, call.view.tenant, call.tool.source, settings)
    returned = await handler.call(arguments, threads)
    question = None
    if "next" in returned:
        question = Next.model_validate({"tool": definition.name, **returned["next"]})
    return Result(
        outcome=returned.get("outcome", "ok"),
        data=declared_data(definition, returned),
        next=question,
    )
