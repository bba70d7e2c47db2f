"""All that a pack's Python code may import from Guarita."""

from collections.abc import Callable
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from mcp_server.kinds.python import Call, ask_for, markdown
from mcp_server.safe_fetch import FetchError, PublicWeb
from mcp_server.sheets import Column, Sheet, SheetError, read_sheet
from shared.db.store import open_store
from shared.errors import DatabaseUnavailableError, SetupError
from shared.fields import Slug
from shared.process.cli import run
from shared.process.settings import ProcessSettings, Settings, load_settings, read_settings
from shared.text import encodings
from shared.text.words import clean, did_you_mean, fold
from shared.web.clients import http_client
from shared.wire import CallError, ErrorCode

__all__ = [
    "Call",
    "CallError",
    "Column",
    "ErrorCode",
    "FetchError",
    "PackSettings",
    "PublicWeb",
    "SetupError",
    "Sheet",
    "SheetError",
    "ask_for",
    "decode_text",
    "did_you_mean",
    "find_data_dir",
    "fold",
    "http_client",
    "markdown",
    "read_settings",
    "read_sheet",
]


class PackSettings(ProcessSettings):
    """The base of a pack's own variables, for `read_settings`."""


def decode_text(raw: bytes) -> str:
    """A text file in any ordinary encoding."""
    return clean(encodings.decode_text(raw))


def find_data_dir(given: Path | None, tenant_id: str, *, warn: Callable[[str], None]) -> Path:
    """For a command that writes a tenant's files. It may run before the tenant is applied."""
    try:
        TypeAdapter(Slug).validate_python(tenant_id)
    except ValidationError:
        raise SetupError(f"{tenant_id!r} is not a tenant id.") from None
    settings = load_settings(Settings, guarita_data_dir=given)
    if settings.database_url:
        try:
            run(_require_tenant(settings, tenant_id))
        except (SetupError, DatabaseUnavailableError) as error:
            warn(f"Warning: {error}")
    return settings.guarita_data_dir


async def _require_tenant(settings: Settings, tenant_id: str) -> None:
    async with open_store(settings) as store:
        await store.tenants.require(tenant_id)
