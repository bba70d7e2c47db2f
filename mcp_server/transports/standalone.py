"""One pack for the user of this machine: the same gate, with no database, Redis or token."""

import getpass
import os
import secrets
import socket
import uuid
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from mcp_server.audit import LoggedAudit
from mcp_server.auth.callers import Caller
from mcp_server.auth.credentials import EVERY
from mcp_server.auth.people import Person
from mcp_server.gate import Gate
from mcp_server.kinds.http.api.client import Apis
from mcp_server.kinds.http.api.signing import Signing
from mcp_server.kinds.http.records import MemoryRecords
from mcp_server.kinds.http.runner import Actions
from mcp_server.kinds.registry import load_catalog
from mcp_server.rate_limits import RateLimits
from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import source_type
from mcp_server.sources.databases import Sources
from mcp_server.tools.packs import Pack
from mcp_server.tools.switches import Switches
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
        tenants, person = {TENANT_ID: self.tenant}, self.person
        return Caller(
            "person", TENANT_ID, person.name, tenants, person.scopes, person, is_local=True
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
    source = Source(type="mock") if sample else _source_of(catalog.manifests[pack])
    tenant = Tenant.model_validate(
        {"tenantId": TENANT_ID, "name": "Guarita", "packs": [pack], "sources": {pack: source}}
    )
    if any(t.pack == pack and t.definition.sql for t in catalog.of(TENANT_ID).values()):
        branches = _branches(source_type(tenant, pack, settings), branches)
    user = LocalUser(tenant, _person(settings, branches))

    async def all_on() -> Switches:
        return Switches(frozenset())

    async with AsyncExitStack() as stack:
        enter, records, limits = stack.enter_async_context, MemoryRecords(), RateLimits()
        sources = await enter(aclosing(Sources(catalog, settings)))
        apis = await enter(aclosing(Apis(catalog.manifests, settings, Signing(records))))
        keyring = Keyring(secret_key=secrets.token_bytes(32), data_key=secrets.token_bytes(32))
        actions = Actions(settings, catalog, apis, records, keyring, limits)
        yield Gate(settings, catalog, all_on, user, sources, actions, limits, LoggedAudit()), user


def _source_of(pack: Pack) -> Source:
    variables, fields = pack.defaults | environment(), dict[str, Any]()
    for path, name in pack.variables.items():
        group, _, field = path.rpartition(".")
        if name in variables:
            (fields.setdefault(group, {}) if group else fields)[field] = variables[name]
    # Nothing here could publish a generated key.
    if "privateKey" not in fields.get("jwt", {}):
        fields.pop("jwt", None)
    if (address := pack.variables.get("baseUrl")) and address not in variables:
        raise SetupError(f"Set {address}, or try the pack's sandbox with --sample.")
    try:
        return Source.model_validate(fields)
    except ValidationError as error:
        faults = (line.partition(":") for line in complaints(error))
        lines = (f"{pack.variables.get(path, path)}:{why}" for path, _, why in faults)
        raise SetupError("\n".join(lines)) from None


def _branches(kind: str | None, given: Sequence[str]) -> Sequence[str]:
    if kind in (None, "edge-agent", "http"):
        raise SetupError("Set DATA_BACKEND to postgres or oracle, or try the pack with --sample.")
    if not given and kind != "mock":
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
        active=True,
        identities=frozenset(),
    )
