"""What is wrong now, for the top of the overview. Each problem links to where it is mended."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from mcp_server.manage.source_health import LOOKING_BACK, last_source_calls
from mcp_server.panel.tenants.lookup import tenant_url
from mcp_server.services import Services
from mcp_server.subscriptions.records import count_failing
from shared.db.history import health
from shared.identities import WHATSAPP
from shared.pages.sessions import Operator
from shared.tenants.llm import resolve_mode, resolve_model
from shared.tenants.tenant import Tenant
from shared.wire import ErrorCode

_LATE_AFTER = timedelta(minutes=2)
_QUEUE = "/conversations/queue"
_SOURCE_FAULTS: dict[str, str] = {
    ErrorCode.SOURCE_NOT_CONFIGURED: "não está configurada",
    ErrorCode.SOURCE_UNAVAILABLE: "não respondeu",
    ErrorCode.SOURCE_TIMEOUT: "demorou demais",
}


@dataclass(frozen=True)
class Problem:
    text: str
    remedy: str
    url: str
    tenant: Tenant | None = None
    at: datetime | None = None
    """When it was last seen, if only traffic shows it."""
    tone: Literal["bad", "warn"] = "bad"


async def find_problems(
    services: Services, operator: Operator, tenants: Sequence[Tenant]
) -> list[Problem]:
    db = services.store.db
    active = {tenant.tenant_id: tenant for tenant in tenants if tenant.active}
    problems = []
    if not await health.has_living_worker(db):
        text = "Nenhum worker está no ar, e as mensagens esperam. Inicie um com guarita worker."
        problems.append(Problem(text, "Ver a fila", _QUEUE))
    if operator.is_platform and services.catalog.faults:
        text = "Uma definição de ferramenta foi recusada."
        problems.append(Problem(text, "Ver o motivo", "/admin/tools", tone="warn"))

    for tenant_id, reason in (await health.read_holds(db, list(active))).items():
        text = f"As respostas estão retidas, pois o provedor não as aceita ({reason})."
        problems.append(Problem(text, "Ver o motivo", _QUEUE, active[tenant_id]))
    late = await health.count_late_messages(db, list(active), after=_LATE_AFTER)
    for tenant_id, count in late.items():
        text = f"Mensagens à espera de resposta há mais de 2 minutos: {count}."
        problems.append(Problem(text, "Ver a fila", _QUEUE, active[tenant_id]))

    for call in await last_source_calls(db, services.catalog, list(active.values())):
        if call.has_failed:
            fault = _SOURCE_FAULTS.get(call.result, "recusou a última consulta")
            text = f"A fonte {call.source} {fault}."
            url = tenant_url(call.tenant_id, "setup")
            problems.append(Problem(text, "Testar conexão", url, active[call.tenant_id], call.at))
    with_model = [id_ for id_, tenant in active.items() if _uses_a_model(services, tenant)]
    for failed in await health.failed_last_rounds(services.store, with_model, within=LOOKING_BACK):
        text = "O modelo falhou, e o assistente responde só por regras."
        url = f"/admin/traces/{failed.trace_id}"
        problems.append(Problem(text, "Ver o erro", url, active[failed.tenant_id], failed.at))
    subscribing = [id_ for id_, tenant in active.items() if tenant.subscriptions.enabled]
    for tenant_id, count in (await count_failing(db, subscribing)).items():
        text = "1 aviso está falhando." if count == 1 else f"{count} avisos estão falhando."
        url = tenant_url(tenant_id, "subscriptions?state=failing")
        problems.append(Problem(text, "Ver os avisos", url, active[tenant_id], tone="warn"))
    return problems


def _uses_a_model(services: Services, tenant: Tenant) -> bool:
    is_by_rule = resolve_mode(tenant, services.settings, channel=WHATSAPP) == "rule-engine"
    return not is_by_rule and resolve_model(tenant, services.settings) is not None
