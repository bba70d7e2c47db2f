"""Test data for a local server: a tenant on `mock`, its people, accounts and clients."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import SecretStr

from mcp_server.auth.passwords import is_sample
from mcp_server.manage.apply.commit import Report, apply_manifest
from mcp_server.manage.apply.manifest import read_manifest
from mcp_server.settings import ServerSettings
from mcp_server.tools.catalog import Catalog
from shared.db.store import Store
from shared.documents import DocumentError
from shared.models import field_path

FIXTURE = Path(__file__).with_name("fixture.yaml")


async def load_fixture(store: Store, catalog: Catalog, settings: ServerSettings) -> Report:
    path = settings.test_data_fixture_file or FIXTURE
    manifest = read_manifest(path)
    places = list(_sample_secrets(manifest.model_dump(), ()))
    if places and not settings.is_local:
        why = (
            "is a well-known sample secret, and this server's public URL is not loopback. "
            "Point TEST_DATA_FIXTURE_FILE at a copy with secrets of your own"
        )
        raise DocumentError(path, (f"{place}: {why}" for place in places))
    return await apply_manifest(manifest, path, store, catalog, settings)


def _sample_secrets(value: Any, at: tuple[str | int, ...]) -> Iterator[str]:
    if isinstance(value, SecretStr):
        if is_sample(value.get_secret_value()):
            yield field_path(at)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _sample_secrets(item, (*at, key))
    elif isinstance(value, tuple):
        for index, item in enumerate(value):
            yield from _sample_secrets(item, (*at, index))
