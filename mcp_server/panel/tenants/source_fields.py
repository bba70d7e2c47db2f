"""The sections of a tenant's settings that say where each pack's data is."""

from collections.abc import Iterable
from dataclasses import replace

from mcp_server.panel.forms import DEFAULT, Field, Section, secret_field, url_field
from mcp_server.panel.tool_choices import tools_of
from mcp_server.sources.configuration import WAREHOUSE
from mcp_server.tools.catalog import Catalog, Tool
from shared.tenants.tenant import Tenant

SOURCE_TYPES = {
    "mock": "Dados de exemplo",
    "postgres": "PostgreSQL",
    "oracle": "Oracle",
    "edge-agent": "Agente de borda",
    "http": "API HTTP",
}
DATABASES = ("postgres", "oracle", "edge-agent")

_AGENT_MODES = [("reverse-client", "O agente liga para cá"), ("legacy-server", "Ligamos para ele")]


def source_sections(tenant: Tenant, catalog: Catalog) -> dict[str, Section]:
    by_source: dict[str, list[Tool]] = {}
    for tool in tools_of(catalog, tenant):
        # A dot would split a field's path, so a source with one is left to `apply`.
        if (not tool.handler or tool.handler.takes_call) and "." not in tool.source:
            by_source.setdefault(tool.source, []).append(tool)
    return {f"source-{name}": _section(tenant, name, tools) for name, tools in by_source.items()}


def type_field(at: str, kinds: Iterable[str]) -> Field:
    options = [DEFAULT, *((kind, SOURCE_TYPES[kind]) for kind in ("mock", *kinds))]
    return Field(f"{at}.type", "Fonte de dados", "select", options=options)


def _section(tenant: Tenant, name: str, tools: list[Tool]) -> Section:
    at = name if name == WAREHOUSE and name not in tenant.sources else f"sources.{name}"
    kinds = [*DATABASES] * any(tool.definition.sql for tool in tools)
    kinds += ["http"] * any(tool.definition.http for tool in tools)
    fields = [type_field(at, kinds)]
    fields += (replace(field, only_for=kind) for kind in kinds for field in _fields(at)[kind])
    if name == WAREHOUSE:
        label = "Pode dividir a conexão global com outras empresas"
        fields.append(Field(f"{at}.shared", label, "checkbox"))
    return Section(f"Fonte {name}", "De onde estas ferramentas leem.", fields)


def _fields(at: str) -> dict[str, list[Field]]:
    oracle, not_postgres = f"{at}.oracleConnectString", "Use postgresql://conta@host/banco."
    return {
        "postgres": [secret_field(f"{at}.url", "Endereço do PostgreSQL", invalid=not_postgres)],
        "oracle": [
            secret_field(oracle, "Endereço do Oracle"),
            Field(f"{at}.oracleUser", "Usuário do Oracle"),
            secret_field(f"{at}.oraclePassword", "Senha do Oracle", sent_to=oracle),
        ],
        "edge-agent": [
            Field("edgeAgent.mode", "Conexão do agente", "select", "", [DEFAULT, *_AGENT_MODES]),
            secret_field("edgeAgent.token", "Token do agente", sent_to="edgeAgent.url"),
            url_field("edgeAgent.url", "Endereço do agente", hint="Só se ligamos para ele."),
        ],
        "http": [
            url_field(f"{at}.baseUrl", "Endereço da API"),
            secret_field(f"{at}.token", "Token da API", sent_to=f"{at}.baseUrl"),
            Field(f"{at}.jwt.audience", "Audiência do JWT", hint="Para mandar um JWT por pessoa."),
            Field(f"{at}.timeoutMs", "Tempo limite (ms)", "number"),
        ],
    }
