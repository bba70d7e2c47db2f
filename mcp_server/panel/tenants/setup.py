"""From a new tenant to its first answer: what is still missing, and a test of its sources."""

from dataclasses import dataclass

from starlette.responses import Response

from mcp_server.manage.people import has_person_with_access
from mcp_server.manage.source_health import SourceCall, last_source_calls
from mcp_server.manage.tools.trials import cause_of, try_sources
from mcp_server.panel.source_faults import why_unreached
from mcp_server.panel.tenants.lookup import tenant_url
from mcp_server.panel.tool_choices import tools_of
from mcp_server.services import Services
from mcp_server.sources.configuration import lacks_address
from shared.db.history.health import has_answered
from shared.pages.visits import OperatorVisit
from shared.tenants.tenant import Tenant


@dataclass(frozen=True, kw_only=True)
class Step:
    title: str
    is_done: bool
    to_do: str
    url: str
    needs_platform: bool = False
    """A tenant's own admin cannot open `url`."""


async def show_setup(services: Services, visit: OperatorVisit) -> Response:
    """A post tests the sources."""
    tenant = await visit.tenant()
    trials = []
    if visit.is_post:
        credential_id = f"panel:{visit.operator.username}"
        trials = await try_sources(
            services.gate, services.people, tenant, credential_id=credential_id
        )
        await visit.audit("Testou a conexão", tenant.tenant_id)
    return visit.render(
        "setup.html",
        tenant=tenant,
        steps=await _steps(services, tenant),
        trials=trials,
        cause_of=cause_of,
        why_unreached=why_unreached,
    )


async def _steps(services: Services, tenant: Tenant) -> list[Step]:
    db = services.store.db
    id_ = tenant.tenant_id
    tools = tools_of(services.catalog, tenant)
    uses = [tool.signature.source for tool in tools]
    sources = sorted({use.name for use in uses if use and use.types})
    needs_branch = any(tool.signature.branches for tool in tools)
    has_person = await has_person_with_access(db, id_, needs_branch=needs_branch)
    calls = await last_source_calls(db, services.catalog, [tenant])
    last_calls = {call.source: call for call in calls}
    is_live = await has_answered(db, id_)
    return [
        *(
            _source(services, tenant, name, last_calls.get(name), is_live=is_live)
            for name in sources
        ),
        Step(
            title="Pessoas",
            is_done=has_person or bool(tenant.guests.scopes),
            to_do=f"Cadastre ou importe alguém, com escopos{' e filial' if needs_branch else ''}.",
            url=tenant_url(id_, "people"),
        ),
        _whatsapp(services, tenant),
        Step(
            title="Atendimento",
            is_done=bool(tenant.handoff.attendants or tenant.handoff.contact),
            to_do="A Meta exige um caminho até uma pessoa: atendentes, ou um contato.",
            url=_section(tenant, "handoff"),
        ),
        Step(
            title="Primeira resposta",
            is_done=is_live,
            to_do="De um telefone cadastrado, mande “ajuda” ao número da empresa.",
            url=f"/admin/traces?tenant={id_}",
        ),
    ]


def _source(
    services: Services, tenant: Tenant, name: str, last_call: SourceCall | None, *, is_live: bool
) -> Step:
    to_do = ""
    if lacks_address(tenant, name, services.settings):
        to_do = "Informe o tipo e o endereço."
    elif last_call and last_call.has_failed:
        to_do = "A última consulta falhou. Corrija a fonte, e teste a conexão."
    elif not (last_call or is_live):
        to_do = "Teste a conexão."
    return Step(
        title=f"Fonte {name}",
        is_done=not to_do,
        to_do=to_do,
        url=_section(tenant, f"source-{name}"),
        needs_platform=True,
    )


def _whatsapp(services: Services, tenant: Tenant) -> Step:
    needed = {
        "o ID do número": tenant.phone_number_id,
        "o token de acesso": tenant.access_token,
        "o segredo do aplicativo": tenant.app_secret or services.settings.meta_app_secret,
    }
    absent = [name for name, value in needed.items() if not value]
    return Step(
        title="WhatsApp",
        is_done=not absent,
        to_do=f"Informe {', '.join(absent)}.",
        url=_section(tenant, "whatsapp"),
        needs_platform=True,
    )


def _section(tenant: Tenant, key: str) -> str:
    return f"{tenant_url(tenant.tenant_id, 'settings')}?section={key}"
