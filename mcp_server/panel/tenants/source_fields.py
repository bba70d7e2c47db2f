"""The sections of a tenant's settings that say where each pack's data is."""

from collections.abc import Sequence
from dataclasses import replace

from mcp_server.panel.forms import DEFAULT, Field, Section, secret_field, url_field
from mcp_server.panel.tool_choices import tools_of
from mcp_server.tools.catalog import Catalog
from shared.definitions.library import DEFAULT_PACK
from shared.tenants.tenant import Tenant

SOURCE_TYPES = {
    "mock": "Dados de exemplo",
    "postgres": "PostgreSQL",
    "oracle": "Oracle",
    "sqlserver": "SQL Server",
    "mysql": "MySQL ou MariaDB",
    "edge-agent": "Agente de borda",
    "http": "API HTTP",
}
DATABASES = ("postgres", "oracle", "sqlserver", "mysql", "edge-agent")

_URL_HINT = (
    "postgresql://, sqlserver:// ou mysql://, e depois conta:senha@host:porta/banco. "
    "Se o certificado do SQL Server é autoassinado, termine com ?trustServerCertificate=yes."
)
_NOT_A_URL = "Use postgresql://conta@host/banco, ou sqlserver:// ou mysql://, conforme a fonte."
_ONE_SIGN_IN = "Use só um: token da API, Basic ou OAuth."
_AGENT_MODES = [("reverse-client", "O agente liga para cá"), ("legacy-server", "Ligamos para ele")]


def source_sections(tenant: Tenant, catalog: Catalog) -> dict[str, Section]:
    types_by_source: dict[str, set[str]] = {}
    for tool in tools_of(catalog, tenant):
        source = tool.signature.source
        # A dot would split a field's path, so a source with one is left to `apply`.
        if source and "." not in source.name:
            types_by_source.setdefault(source.name, set()).update(source.types)
    return {
        f"source-{name}": _section(tenant, name, types) for name, types in types_by_source.items()
    }


def address_fields(at: str, types: Sequence[str]) -> list[Field]:
    """The choice among `types`, and what each of them needs."""
    options = [DEFAULT, *((type_, SOURCE_TYPES[type_]) for type_ in ("mock", *types))]
    fields = [Field(f"{at}.type", "Fonte de dados", "select", options=options)]
    for users, group in _fields(at).items():
        if set(types).intersection(users.split()):
            fields += [replace(field, only_for=users) for field in group]
    return fields


def _section(tenant: Tenant, name: str, usable: set[str]) -> Section:
    at = name if name == DEFAULT_PACK and name not in tenant.sources else f"sources.{name}"
    types = [type_ for type_ in SOURCE_TYPES if type_ in usable]
    fields = address_fields(at, types)
    if name == DEFAULT_PACK:
        label = "Pode dividir a conexão global com outras empresas"
        fields.append(Field(f"{at}.shared", label, "checkbox"))
    return Section(f"Fonte {name}", "De onde estas ferramentas leem.", fields)


def _fields(at: str) -> dict[str, list[Field]]:
    """By the types of source that use them."""
    oracle = f"{at}.oracleConnectString"
    return {
        "postgres sqlserver mysql": [
            secret_field(f"{at}.url", "Endereço do banco", hint=_URL_HINT, invalid=_NOT_A_URL)
        ],
        "oracle": [
            secret_field(oracle, "Endereço do Oracle"),
            Field(f"{at}.oracleUser", "Usuário do Oracle"),
            secret_field(f"{at}.oraclePassword", "Senha do Oracle", sent_to=oracle),
            Field(
                f"{at}.oracleSchema",
                "Esquema do Oracle",
                hint="Só se as tabelas forem de outro usuário.",
                invalid="Comece por uma letra, e use só letras sem acento, números, _, $ e #.",
            ),
        ],
        "edge-agent": [
            Field("edgeAgent.mode", "Conexão do agente", "select", "", [DEFAULT, *_AGENT_MODES]),
            secret_field("edgeAgent.token", "Token do agente", sent_to="edgeAgent.url"),
            secret_field(
                "edgeAgent.previousToken",
                "Token anterior do agente",
                hint="Durante uma troca, continua valendo até ser removido.",
                sent_to="edgeAgent.url",
            ),
            url_field("edgeAgent.url", "Endereço do agente", hint="Só se ligamos para ele."),
        ],
        "http": [
            url_field(f"{at}.baseUrl", "Endereço da API"),
            secret_field(f"{at}.token", "Token da API", sent_to=f"{at}.baseUrl"),
            Field(
                f"{at}.basic.user",
                "Usuário (Basic)",
                hint=_ONE_SIGN_IN,
                invalid=f"Não pode ter dois-pontos. {_ONE_SIGN_IN}",
            ),
            secret_field(f"{at}.basic.password", "Senha (Basic)", sent_to=f"{at}.baseUrl"),
            url_field(
                f"{at}.oauth.tokenUrl",
                "Endereço do token (OAuth)",
                hint=_ONE_SIGN_IN,
                invalid=f"Comece com https://. {_ONE_SIGN_IN}",
            ),
            Field(f"{at}.oauth.clientId", "Id do cliente (OAuth)"),
            secret_field(
                f"{at}.oauth.clientSecret",
                "Segredo do cliente (OAuth)",
                sent_to=f"{at}.oauth.tokenUrl {at}.baseUrl",
            ),
            Field(f"{at}.oauth.scope", "Escopo (OAuth)"),
            Field(f"{at}.jwt.audience", "Audiência do JWT", hint="Para mandar um JWT por pessoa."),
            Field(f"{at}.timeoutMs", "Tempo limite (ms)", "number"),
        ],
    }
