"""Warnings: what a file may say, though it will probably not do what its author meant."""

from collections.abc import Iterable, Iterator, Mapping

from mcp_server.auth.credentials import EVERY
from mcp_server.auth.passwords import is_sample
from mcp_server.auth.restrictions import is_known
from mcp_server.manage.apply.manifest import Manifest, PersonEntry
from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import database_address, shared_token_holder, source_type
from mcp_server.tools.catalog import Catalog
from shared.definitions.library import DEFAULT_PACK
from shared.fields import SHORTEST_GOOD_TOKEN
from shared.identities import WHATSAPP
from shared.tenants.llm import resolve_mode, resolve_model
from shared.tenants.tenant import EdgeAgent, Tenant
from shared.text.words import did_you_mean, is_near

_DIGITS_WITHOUT_COUNTRY = (10, 11)
_HOW_TO_CONNECT = {
    "postgres": "wms.url or POSTGRES_URL",
    "oracle": "wms.oracleConnectString, oracleUser and oraclePassword, or the ORACLE_ variables",
    "sqlserver": "wms.url or SQLSERVER_URL",
    "mysql": "wms.url or MYSQL_URL",
}


def warnings_for(
    manifest: Manifest, tenants: Mapping[str, Tenant], catalog: Catalog, settings: ServerSettings
) -> Iterator[str]:
    scopes = catalog.scopes | {EVERY}
    for tenant in manifest.tenants:
        found = [
            *_about_tenant(tenant, settings),
            *_about_source(tenant, tenants, catalog, settings),
            *_unknown("pack", tenant.packs, catalog.packs),
        ]
        found += _unknown("scope", tenant.guests.scopes, scopes)
        yield from (f"tenant {tenant.tenant_id} {warning}" for warning in found)
    for index, person in enumerate(manifest.user_access):
        found = list(_about_person(person, tenants[person.tenant_id], catalog))
        found += _unknown("scope", person.scopes, scopes)
        found += _about_restrictions(person, catalog)
        yield from (f"userAccess[{index}] {warning}" for warning in found)
    for credential in manifest.mcp_clients:
        found = list(_unknown("scope", credential.scopes or (), scopes))
        if credential.token and len(credential.token) < SHORTEST_GOOD_TOKEN:
            found.append("has a token short enough to guess. Try `openssl rand -hex 32`.")
        if credential.token and not settings.trusts(credential.token.get_secret_value()):
            found.append("has a sample token, which a public server refuses.")
        if credential.jwt and not credential.jwt.subject:
            found.append("has no jwt.subject, so every token for that audience stands for it.")
        yield from (f"credential {credential.id} {warning}" for warning in found)
    for account in manifest.oauth_users:
        password = account.password.get_secret_value() if account.password else ""
        if is_sample(password) and not settings.is_local:
            yield f"account {account.username} has a sample password, which this server refuses."


def _about_tenant(tenant: Tenant, settings: ServerSettings) -> Iterator[str]:
    if tenant.phone_number_id and not (tenant.app_secret or settings.meta_app_secret):
        yield "has no app secret, so its webhooks are refused. Set appSecret or META_APP_SECRET."
    if tenant.phone_number_id and not tenant.access_token:
        yield "has no accessToken, so its replies cannot be sent."
    if tenant.edge_agent and tenant.edge_agent.has_short_token:
        yield "has an edgeAgent token short enough to guess. Try `openssl rand -hex 32`."
    mode = resolve_mode(tenant, settings, channel=WHATSAPP)
    if mode != "rule-engine" and not resolve_model(tenant, settings):
        yield f"is in {mode} with no model, so the rule engine answers. Set llm.model or LLM_MODEL."


def _about_source(
    tenant: Tenant, tenants: Mapping[str, Tenant], catalog: Catalog, settings: ServerSettings
) -> Iterator[str]:
    if DEFAULT_PACK not in catalog.sources_of(tenant.packs):
        return
    kind = source_type(tenant, DEFAULT_PACK, settings)
    if kind is None:
        yield "has no source, so its SQL tools answer with an error. Set wms.type or DATA_BACKEND."
    elif kind in _HOW_TO_CONNECT and not database_address(tenant, DEFAULT_PACK, settings):
        yield f"has no database to read. Set {_HOW_TO_CONNECT[kind]}."
    elif kind == "edge-agent":
        agent = tenant.edge_agent or EdgeAgent()
        if agent.mode == "legacy-server" and not (agent.url and agent.token):
            yield "cannot call its agent. Set edgeAgent.url and edgeAgent.token."
        elif (
            not agent.token and shared_token_holder(tenants.values(), settings) != tenant.tenant_id
        ):
            yield (
                "has no token for its agent. Set edgeAgent.token: EDGE_AGENT_SHARED_TOKEN works "
                "only while a single edge tenant lacks one."
            )


def _about_person(person: PersonEntry, tenant: Tenant, catalog: Catalog) -> Iterator[str]:
    for identity in person.all_identities:
        phone = identity.user_id
        if is_near(identity.channel, WHATSAPP):
            yield f"has the channel {identity.channel!r}. Did you mean {WHATSAPP!r}?"
        lacks_country = phone.isdigit() and len(phone) in _DIGITS_WITHOUT_COUNTRY
        if identity.channel == WHATSAPP and lacks_country:
            yield f"has the phone {phone}. If it is Brazilian, put 55 before it."
    has_only_a_warehouse = catalog.sources_of(tenant.packs) == {DEFAULT_PACK}
    if person.scopes and not person.branch_ids and has_only_a_warehouse:
        yield "has no branchIds, and so no branch to ask about."
    if tenant.branches is not None:
        listed = {branch.code for branch in tenant.branches}
        unlisted = [branch.code for branch in person.branch_ids if branch.code not in listed]
        for code in unlisted:
            yield f"has the branch {code!r}, which stays closed: the tenant does not list it."


def _about_restrictions(person: PersonEntry, catalog: Catalog) -> Iterator[str]:
    for name, keys in person.only.items():
        tools = (tool.definition for tool in catalog.of(person.tenant_id).values())
        if not is_known(name, tools):
            yield f"has the restriction {name!r}, which no tool knows, so it hides them all."
        elif not keys:
            yield f"has no key under only.{name}, which matches nothing."


def _unknown(kind: str, names: Iterable[str], known: set[str]) -> Iterator[str]:
    for name in names:
        if name not in known:
            yield f"has the unknown {kind} {name!r}. {did_you_mean(name, sorted(known))}"
