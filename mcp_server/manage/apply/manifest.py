"""The file that `apply` reads."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    Field,
    StringConstraints,
    ValidationInfo,
    field_validator,
    model_validator,
)

from mcp_server.auth.accounts import Role, Username
from mcp_server.auth.credentials import Expiry, JwtIssuer
from mcp_server.auth.oauth.addresses import RedirectUri, is_document_url
from mcp_server.auth.passwords import Password
from mcp_server.auth.restrictions import WrittenRestrictions
from shared.documents import DocumentError, read_document, validate_document
from shared.fields import Slug, Token
from shared.identities import BUSINESS_SCOPED_ID, PHONE, WHATSAPP, match_key, tidy_user_id
from shared.models import FileModel, field_path
from shared.process.settings import environment
from shared.tenants.tenant import Branches, Tenant
from shared.text.words import clean

SlugOrEvery = Annotated[str, StringConstraints(pattern=r"^(\*|[A-Za-z0-9_.-]+)$", max_length=64)]

_VARIABLE = re.compile(r"\$(\$?)\{([A-Za-z_]\w*)\}")
_OTHER_VARIABLE = re.compile(r"^\$[A-Z]+_[A-Z_]+$|(?<!\$)\$\{\w+:?[-=?]")


class IdentityEntry(FileModel):
    channel: Annotated[Slug, StringConstraints(to_lower=True)]
    user_id: str = Field(max_length=256)

    @field_validator("user_id")
    @classmethod
    def _tidy(cls, user_id: str, info: ValidationInfo) -> str:
        channel = info.data.get("channel", "")
        tidy = tidy_user_id(channel, user_id)
        if channel == WHATSAPP and not (
            PHONE.fullmatch(tidy) or BUSINESS_SCOPED_ID.fullmatch(tidy)
        ):
            raise ValueError(
                "must be a whole phone number, as in 5511999990001, "
                "or a business-scoped id, as in BR.1349120865"
            )
        return tidy

    @property
    def key(self) -> tuple[str, str]:
        return self.channel, match_key(self.channel, self.user_id)


class PersonReference(IdentityEntry):
    tenant_id: Slug


class PersonEntry(PersonReference):
    name: str | None = None
    email: str | None = None
    identities: tuple[IdentityEntry, ...] = ()
    scopes: tuple[SlugOrEvery, ...] = ()
    max_info_level: int = Field(default=1, ge=0, le=1_000_000)
    branch_ids: Branches = ()
    only: WrittenRestrictions = Field(default_factory=dict)
    active: bool = True

    @property
    def all_identities(self) -> list[IdentityEntry]:
        """Without repeats, such as one phone written with and without its ninth digit."""
        return list({entry.key: entry for entry in (*self.identities, self)}.values())


class CredentialEntry(FileModel):
    id: Slug
    name: str | None = None
    token: Token | None = None
    allowed_tenant_ids: tuple[SlugOrEvery, ...] = ()
    scopes: tuple[SlugOrEvery, ...] | None = None
    acts_as: PersonReference | None = None
    jwt: JwtIssuer | None = None
    expires_at: Expiry | None = None
    active: bool = True

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        if self.acts_as and (self.allowed_tenant_ids or self.scopes is not None):
            raise ValueError(
                "with actsAs the rights are that person's; remove allowedTenantIds and scopes"
            )
        if not self.acts_as and not self.allowed_tenant_ids:
            raise ValueError(
                'allowedTenantIds is absent or empty. List the tenants, or write ["*"] if every '
                "tenant is meant. For one person's credential, write actsAs instead"
            )
        return self


class AccountEntry(FileModel):
    username: Username
    password: Password | None = None
    name: str | None = None
    acts_as: PersonReference | None = None
    role: Role | None = None
    tenant_id: Slug | None = None
    active: bool = True

    @model_validator(mode="after")
    def _check_purpose(self) -> Self:
        if not self.acts_as and not self.role:
            raise ValueError("write actsAs, to connect MCP clients as a person, or a panel role")
        if (self.role == "tenant_admin") != (self.tenant_id is not None):
            raise ValueError("tenantId and `role: tenant_admin` go together")
        return self


class OAuthClientEntry(FileModel):
    client_id: str
    name: str | None = None
    redirect_uris: tuple[RedirectUri, ...] = Field(min_length=1)
    client_secret: Token | None = None
    active: bool = True

    @field_validator("client_id")
    @classmethod
    def _check_id(cls, client_id: str) -> str:
        if not (re.fullmatch(r"[A-Za-z0-9_.-]{1,64}", client_id) or is_document_url(client_id)):
            raise ValueError("must be plain letters, digits and . _ -, or a document's address")
        return client_id


class Manifest(FileModel):
    tenants: tuple[Tenant, ...] = ()
    user_access: tuple[PersonEntry, ...] = ()
    mcp_clients: tuple[CredentialEntry, ...] = ()
    oauth_users: tuple[AccountEntry, ...] = ()
    oauth_clients: tuple[OAuthClientEntry, ...] = ()


def read_manifest(path: Path, variables: Mapping[str, str | None] | None = None) -> Manifest:
    """Read and check a file. `${NAME}` comes from `variables`, else the environment and `.env`."""
    if variables is None:
        variables = environment()
    document = read_document(path)
    if isinstance(document, list):
        document = {"tenants": document}
    if not isinstance(document, dict):
        fault = "expected a list of tenants, or the keys tenants, userAccess and mcpClients"
        raise DocumentError(path, [fault])
    faults: list[str] = []
    try:
        document = _expand(document, (), variables, faults)
    except RecursionError:
        faults.append("an alias refers to itself")
    if faults:
        raise DocumentError(path, faults)
    return validate_document(Manifest, document, path)


def _expand(
    value: Any, at: tuple[str | int, ...], variables: Mapping[str, str | None], faults: list[str]
) -> Any:
    """Expansion follows parsing, so that a variable's value is never read as YAML."""
    if isinstance(value, dict):
        return {k: _expand(item, (*at, str(k)), variables, faults) for k, item in value.items()}
    if isinstance(value, list):
        return [_expand(item, (*at, i), variables, faults) for i, item in enumerate(value)]
    if not isinstance(value, str):
        return value

    def substitute(match: re.Match[str]) -> str:
        escaped, name = match.groups()
        if escaped:
            return match[0].removeprefix("$")
        if not variables.get(name):
            faults.append(f"{field_path(at)}: the variable {name} is not set")
        return variables.get(name) or ""

    if _OTHER_VARIABLE.search(value):
        faults.append(f"{field_path(at)}: write a variable as ${{NAME}}; no other form is expanded")
    text = _VARIABLE.sub(substitute, value)
    if clean(text) != text:
        faults.append(f"{field_path(at)}: holds a NUL or a broken character")
    return text
