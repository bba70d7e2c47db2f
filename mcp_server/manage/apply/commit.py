"""Carrying out a file in one transaction, and saying what changed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from pydantic.alias_generators import to_camel

from mcp_server.auth.accounts import Account, read_accounts, save_account
from mcp_server.auth.credentials import (
    Credential,
    read_credentials,
    read_retired_hashes,
    save_credential,
)
from mcp_server.auth.oauth.clients import Client, read_clients, save_client
from mcp_server.auth.people import Person, read_people, save_people
from mcp_server.manage.apply.advice import warnings_for
from mcp_server.manage.apply.manifest import Manifest
from mcp_server.manage.apply.plan import make_plan
from mcp_server.manage.apply.records import Plan, Records
from mcp_server.manage.apply.sign_ins import hash_passwords
from mcp_server.manage.changes import writing
from mcp_server.settings import ServerSettings
from mcp_server.tools.catalog import Catalog
from shared.db.database import Connection
from shared.db.keyring import Keyring
from shared.db.store import Store
from shared.db.tenants import read_tenants, save_tenant
from shared.documents import DocumentError
from shared.tenants.tenant import Tenant

_KEY_IN_FILE = {
    "branches": "branchIds",
    "token_hash": "token",
    "password_hash": "password",
    "person_id": "actsAs",
    "secret_hash": "clientSecret",
}
_DERIVED = ("has_sample_password", "is_public")


@dataclass(frozen=True)
class Report:
    changes: list[str]
    warnings: list[str]


async def apply_manifest(
    manifest: Manifest,
    path: Path,
    store: Store,
    catalog: Catalog,
    settings: ServerSettings,
    *,
    dry_run: bool = False,
) -> Report:
    """Each entry replaces the stored one whole. What the file does not mention is left alone."""
    async with writing(store) as connection:
        stored = await _read(connection, store.keyring, manifest)
        hashes = await hash_passwords(manifest, stored)
        plan = make_plan(manifest, stored, hashes, catalog, settings)
        if plan.faults:
            raise DocumentError(path, plan.faults)
        if not dry_run:
            await _write(connection, store.keyring, stored, plan.after)
    warnings = warnings_for(manifest, plan.after.tenants, catalog, settings)
    return Report(list(_changes(stored, plan)), [*plan.warnings, *warnings])


async def _read(connection: Connection, keyring: Keyring, manifest: Manifest) -> Records:
    acts_as = [credential.acts_as for credential in manifest.mcp_clients]
    acts_as += [account.acts_as for account in manifest.oauth_users]
    references = [*manifest.user_access, *filter(None, acts_as)]
    people = await read_people(connection, list({who.tenant_id for who in references}))
    client_ids = [entry.client_id for entry in manifest.oauth_clients]
    return Records(
        tenants={tenant.tenant_id: tenant for tenant in await read_tenants(connection, keyring)},
        people={person.id: person for person in people},
        credentials={
            credential.id: credential for credential in await read_credentials(connection)
        },
        accounts={account.username: account for account in await read_accounts(connection)},
        clients={client.id: client for client in await read_clients(connection, client_ids)},
        retired_hashes=await read_retired_hashes(connection),
    )


async def _write(connection: Connection, keyring: Keyring, old: Records, new: Records) -> None:
    for tenant_id, tenant in new.tenants.items():
        if tenant != old.tenants.get(tenant_id):
            await save_tenant(connection, keyring, tenant)
    people = [person for id_, person in new.people.items() if person != old.people.get(id_)]
    if people:
        await save_people(connection, keyring, people)
    for credential_id, credential in new.credentials.items():
        if credential != old.credentials.get(credential_id):
            await save_credential(connection, credential)
    for username, account in new.accounts.items():
        if account != old.accounts.get(username):
            await save_account(connection, account)
    for client_id, client in new.clients.items():
        if client != old.clients.get(client_id):
            await save_client(connection, client)


def _changes(old: Records, plan: Plan) -> Iterator[str]:
    new = plan.after
    for tenant_id, tenant in new.tenants.items():
        yield from _change(f"tenant {tenant_id}", old.tenants.get(tenant_id), tenant)
    for person_id, name in plan.names.items():
        yield from _change(f"person {name}", old.people.get(person_id), new.people[person_id])
    for id_, credential in new.credentials.items():
        yield from _change(f"credential {id_}", old.credentials.get(id_), credential)
    for username, account in new.accounts.items():
        yield from _change(f"account {username}", old.accounts.get(username), account)
    for id_, client in new.clients.items():
        yield from _change(f"OAuth client {id_}", old.clients.get(id_), client)


Record = Tenant | Person | Credential | Account | Client


def _change(name: str, old: Record | None, new: Record) -> Iterator[str]:
    """Names the fields and never their values, since some are secrets."""
    if old is new:
        return
    before = _facts(old)
    after = _facts(new)
    keys = [
        f"{key} (removed)" if after.get(key) is None else key
        for key in before | after
        if before.get(key) != after.get(key)
    ]
    if old is None:
        yield f"created {name}"
    elif keys:
        yield f"updated {name}: {', '.join(keys)}"


def _facts(record: Record | None) -> dict[str, Any]:
    if record is None:
        return {}
    if isinstance(record, Tenant):
        return dict(_flatten(record.model_dump(exclude_none=True)))
    names = (field.name for field in fields(record) if field.name not in _DERIVED)
    return {_KEY_IN_FILE.get(name) or to_camel(name): getattr(record, name) for name in names}


def _flatten(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
