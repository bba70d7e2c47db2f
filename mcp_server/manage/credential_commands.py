"""What the credential commands do: check what the operator typed, act, and leave a record."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from pydantic import TypeAdapter, ValidationError

from mcp_server.auth.authenticate import Callers
from mcp_server.auth.credentials import EVERY, Credential
from mcp_server.auth.oauth.grants import ID_PREFIX, Grant, grant_id_in, list_grants, revoke_grant
from mcp_server.auth.people import People
from mcp_server.kinds.registry import load_catalog
from mcp_server.manage import credentials
from mcp_server.manage.credentials import Listed
from mcp_server.settings import ServerSettings
from shared.db.store import Store
from shared.errors import SetupError
from shared.fields import Slug
from shared.pages.changes import record_change
from shared.text.words import clean, did_you_mean
from shared.wire import CallError

_HEADINGS = ("ID", "NAME", "TENANTS", "ACTS AS", "STATE", "EXPIRES (UTC)", "LAST USE (UTC)")


@dataclass(frozen=True)
class CredentialCommands:
    store: Store
    settings: ServerSettings

    async def create(
        self,
        credential_id: str,
        tenant_ids: Sequence[str],
        user: str | None,
        scopes: Sequence[str] = (),
        *,
        name: str | None = None,
        expires_at: datetime | None = None,
    ) -> str:
        try:
            TypeAdapter(Slug).validate_python(credential_id)
        except ValidationError:
            raise SetupError("An id is up to 64 plain letters, digits and . _ -") from None
        tenants = {tenant.tenant_id: tenant for tenant in await self.store.tenants.all()}
        credential = Credential(credential_id, name and clean(name), expires_at=expires_at)
        if user is None:
            _check("tenant", tenant_ids, [*tenants, EVERY])
            _check("scope", scopes, [*sorted(load_catalog(self.settings).scopes), EVERY])
            allowed, cap = sorted(set(tenant_ids)), sorted(set(scopes)) or None
            credential = replace(credential, allowed_tenant_ids=allowed, scopes=cap)
        else:
            _check("tenant", tenant_ids, list(tenants))
            callers = Callers(self.store, People(self.store), self.settings)
            try:
                person = (await callers.impersonate(tenants[tenant_ids[0]], user)).person
            except CallError as error:
                raise SetupError(error.message) from error
            credential = replace(credential, person_id=person.id if person else None)
        token = await credentials.create_credential(self.store, credential)
        await self._record("Criou uma credencial", credential_id)
        return token

    async def rotate(self, id_: str, overlap: timedelta, expires_at: datetime | None) -> str:
        if grant_id_in(id_):
            raise SetupError("An OAuth connection rotates its own tokens. It can only be revoked.")
        token = await credentials.rotate_credential(
            self.store, id_, overlap=overlap, expires_at=expires_at
        )
        await self._record("Trocou o token de uma credencial", id_)
        return token

    async def revoke(self, id_: str) -> None:
        grant_id = grant_id_in(id_)
        if not (grant_id and await revoke_grant(self.store.db, grant_id)):
            await credentials.revoke_credential(self.store, id_)
        await self._record("Revogou uma credencial", id_)

    async def table(self, tenant_id: str | None) -> str:
        if tenant_id:
            _check("tenant", [tenant_id], [t.tenant_id for t in await self.store.tenants.all()])
        rows = [
            *map(_credential_row, await credentials.list_credentials(self.store, tenant_id)),
            *map(_grant_row, await list_grants(self.store.db, tenant_id)),
        ]
        if not rows:
            return "No credentials. Make one with `guarita credentials create`."
        widths = [max(map(len, column)) for column in zip(_HEADINGS, *rows, strict=True)]
        return "\n".join("  ".join(map(str.ljust, r, widths)).rstrip() for r in (_HEADINGS, *rows))

    async def _record(self, action: str, credential_id: str) -> None:
        await record_change(self.store.db, "cli", action, tenant_id=None, target=credential_id)


def _check(kind: str, names: Iterable[str], known: list[str]) -> None:
    for name in names:
        if name not in known:
            raise SetupError(f"Unknown {kind} {name!r}. {did_you_mean(name, known)}")


def _credential_row(listed: Listed) -> tuple[str, ...]:
    credential = listed.credential
    state = "active" if credential.works else "expired" if credential.active else "revoked"
    if credential.works and listed.overlap_until:
        state += f", old token until {_when(listed.overlap_until)}"
    who = (listed.person_name or "a person") if credential.person_id else "integrator"
    about = (credential.id, credential.name or "-", ",".join(listed.tenant_ids), who, state)
    return (*about, _when(credential.expires_at), _when(listed.last_used_at))


def _grant_row(grant: Grant) -> tuple[str, ...]:
    about = (ID_PREFIX + grant.id.hex, grant.client_name, grant.tenant_id, grant.username, "active")
    return (*about, _when(grant.expires_at), _when(grant.renewed_at))


def _when(moment: datetime | None) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M}" if moment else "never"
