"""One pack for the user of this machine: the same gate, with no database, Redis or token."""

import getpass
import os
import secrets
import socket
import uuid
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from mcp_server.audit import LoggedAudit
from mcp_server.auth.callers import Caller
from mcp_server.auth.credentials import EVERY
from mcp_server.auth.people import Person
from mcp_server.gate import Gate
from mcp_server.kinds.registry import load_catalog
from mcp_server.rate_limits import RateLimits
from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import DATABASE_TYPES, source_type
from mcp_server.sources.databases import Sources
from mcp_server.tools.catalog import Catalog
from mcp_server.tools.kind import Resources
from mcp_server.tools.packs import Pack
from mcp_server.tools.switches import Switches
from mcp_server.tools.taught_words import TaughtWords
from shared.db.keyring import Keyring
from shared.errors import SetupError
from shared.models import complaints
from shared.process.settings import environment
from shared.tenants.tenant import Source, Tenant
from shared.text.words import did_you_mean
from shared.wire import Branch

TENANT_ID = "local"

_SAMPLE_BRANCH = "SP01"
_HIGHEST_LEVEL = 99


@dataclass(frozen=True)
class LocalUser:
    """The only person in their directory."""

    tenant: Tenant
    person: Person

    def caller(self) -> Caller:
        return Caller(
            kind="person",
            credential_id=TENANT_ID,
            name=self.person.name,
            tenants={TENANT_ID: self.tenant},
            scopes=self.person.scopes,
            person=self.person,
            is_local=True,
        )

    async def channels(self, tenant_id: str) -> Sequence[str]:
        return []

    async def find(
        self, tenant_id: str, channels: Sequence[str], user_ids: Sequence[str]
    ) -> list[Person]:
        return []

    async def tenant_branches(self, tenant: Tenant) -> tuple[Branch, ...]:
        return self.person.branches


@asynccontextmanager
async def open_local_gate(
    settings: ServerSettings, pack: str, *, sample: bool, branches: Sequence[str]
) -> AsyncIterator[tuple[Gate, LocalUser]]:
    catalog = load_catalog(settings)
    if pack not in catalog.manifests:
        raise SetupError(f"Unknown pack {pack!r}. {did_you_mean(pack, catalog.manifests)}")
    name = catalog.manifests[pack].source_name
    owner = catalog.manifests.get(name, catalog.manifests[pack])
    source = Source(type="mock") if sample else _source_from_variables(owner)
    tenant = Tenant.model_validate(
        {"tenantId": TENANT_ID, "name": "Guarita", "packs": [pack], "sources": {name: source}}
    )
    if _reads_a_database(catalog, pack):
        branches = _branches(source_type(tenant, name, settings), branches)
    user = LocalUser(tenant, _person(settings, branches))

    async def none_taught(_: str) -> TaughtWords:
        return TaughtWords()

    async def all_on() -> Switches:
        return Switches(frozenset())

    resources = Resources(
        settings=settings,
        tools=catalog,
        packs=catalog.manifests,
        sources=Sources(settings),
        rate_limits=RateLimits(),
        keyring=Keyring(secret_key=secrets.token_bytes(32), data_key=secrets.token_bytes(32)),
        store=None,
    )
    async with aclosing(resources.sources), catalog.open_kinds(resources) as run:
        gate = Gate(
            settings=settings,
            catalog=catalog,
            switches=all_on,
            taught_words=none_taught,
            people=user,
            rate_limits=resources.rate_limits,
            audit=LoggedAudit(),
            run=run,
        )
        yield gate, user


def _reads_a_database(catalog: Catalog, pack: str) -> bool:
    tools = catalog.of(TENANT_ID).values()
    sources = [tool.signature.source for tool in tools if tool.pack == pack]
    return any(source and source.types == DATABASE_TYPES for source in sources)


def _source_from_variables(pack: Pack) -> Source:
    variables = pack.defaults | environment()
    fields: dict[str, Any] = {}
    for path, name in pack.variables.items():
        if name not in variables:
            continue
        group, _, field = path.rpartition(".")
        holder = fields.setdefault(group, {}) if group else fields
        holder[field] = variables[name]
    # Nothing here could publish a generated key.
    if "privateKey" not in fields.get("jwt", {}):
        fields.pop("jwt", None)
    address = pack.variables.get("baseUrl")
    if address and address not in variables:
        raise SetupError(f"Set {address}, or try the pack's sandbox with --sample.")
    try:
        return Source.model_validate(fields)
    except ValidationError as error:
        lines = []
        for complaint in complaints(error):
            path, _, why = complaint.partition(":")
            lines.append(f"{pack.variables.get(path, path)}:{why}")
        raise SetupError("\n".join(lines)) from None


def _branches(type_: str | None, given: Sequence[str]) -> Sequence[str]:
    if type_ in (None, "edge-agent", "http"):
        raise SetupError(
            "Set DATA_BACKEND to an engine, such as postgres, or try the pack with --sample."
        )
    if not given and type_ != "mock":
        raise SetupError("Name the branches to read, as in --branch SP01 --branch RJ02.")
    return given or [_SAMPLE_BRANCH]


def _person(settings: ServerSettings, branches: Sequence[str]) -> Person:
    try:
        login = getpass.getuser()
    except (KeyError, OSError):
        login = f"uid{os.getuid()}"
    return Person(
        id=uuid.UUID(int=0),
        tenant_id=TENANT_ID,
        name=None,
        email=settings.guarita_user_email or f"{login}@{socket.gethostname()}",
        scopes=frozenset({EVERY}),
        max_info_level=_HIGHEST_LEVEL,
        branches=tuple(Branch(code=code) for code in dict.fromkeys(branches)),
        only={},
        active=True,
        identities=frozenset(),
    )
