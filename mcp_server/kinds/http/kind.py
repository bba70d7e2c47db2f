"""HTTP tools: one request to a tenant's API, alone or as a step of a journey."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from datetime import timedelta
from typing import Any, get_args

from mcp_server.call_state.records import MemoryRecords, Records, StoredRecords
from mcp_server.kinds.http.api.client import Apis, source_name
from mcp_server.kinds.http.api.signing import Signing
from mcp_server.kinds.http.old_writes import adopt_old_writes
from mcp_server.kinds.http.runner import HttpRunner
from mcp_server.tools.kind import Kind, Resources, Run
from mcp_server.tools.listing import declared_fields, text_argument
from mcp_server.tools.tool import JourneyPlace, Schemas, Signature, SourceUse
from shared.definitions.http import HttpDefinition, JourneyChannel
from shared.definitions.library import LoadedTool
from shared.process.periodic import PeriodicJob, running_periodically
from shared.wire import ACCEPTANCE, ANOTHER, CONFIRMATION_ID, CORRELATION_ID, IDEMPOTENCY_KEY

_PURGE_SECONDS = 600

_KEY_SCHEMAS = {
    IDEMPOTENCY_KEY: text_argument("Chave sua. Repetir a chamada com ela não repete o efeito.")
}
_CONFIRMATION_SCHEMAS = {
    CONFIRMATION_ID: text_argument(
        "O id que veio com os termos. Só o envie depois que a pessoa aceitar."
    ),
    ACCEPTANCE: {
        "type": "object",
        "description": "Só para integradores: a declaração de que o cliente aceitou os termos.",
    },
}
_JOURNEY_SCHEMAS = {
    CORRELATION_ID: text_argument(
        "Identifica a jornada. O primeiro passo o devolve; repita-o nos outros."
    ),
    "channel": {
        "enum": list(get_args(JourneyChannel)),
        "type": "string",
        "description": "Canal da jornada. Só um integrador o informa.",
    },
}
_ANOTHER_SCHEMAS = {
    ANOTHER: {
        "type": "boolean",
        "description": "Só se o cliente pediu claramente mais um, além do que ele já tem.",
    }
}


class HttpKind(Kind[HttpDefinition]):
    definition = HttpDefinition

    def signature(self, tool: LoadedTool[HttpDefinition]) -> Signature:
        definition = tool.definition
        step = definition.journey
        return Signature(
            added_arguments=_added_arguments(definition),
            branches="one" if definition.is_per_branch else None,
            result_fields=declared_fields(definition),
            source=SourceUse(source_name(tool), ("http",)),
            journey=JourneyPlace(step.name, step.step, definition.once_per_customer)
            if step
            else None,
            phone_argument=definition.phone_argument,
        )

    @asynccontextmanager
    async def open(self, resources: Resources) -> AsyncIterator[Run[HttpDefinition]]:
        async with AsyncExitStack() as stack:
            records: Records = MemoryRecords()
            if resources.store:
                stored = StoredRecords(resources.store)
                purge = PeriodicJob("expired_records", stored.purge, _PURGE_SECONDS)
                await stack.enter_async_context(running_periodically(purge))
                records = stored
                lifetime = timedelta(days=resources.settings.write_history_days)
                await adopt_old_writes(resources.store, resources.tools, lifetime)
            apis = Apis(resources.packs, resources.settings, Signing(records))
            await stack.enter_async_context(aclosing(apis))
            yield HttpRunner(resources, apis, records).run


def _added_arguments(definition: HttpDefinition) -> Schemas:
    added: dict[str, Any] = {}
    if definition.writes and not definition.idempotency.by:
        added |= _KEY_SCHEMAS
    if definition.confirm:
        added |= _CONFIRMATION_SCHEMAS
    if definition.journey:
        added |= _JOURNEY_SCHEMAS
    if definition.journey and ANOTHER not in definition.arguments:
        added |= _ANOTHER_SCHEMAS
    return added
