"""The packs' sandboxes at `/sandbox/PACK`, as the outside systems that they stand for."""

from typing import Any

import httpx2
from starlette.routing import Mount

from mcp_server.tools.catalog import Catalog
from shared.web.requests import Routes

_TRUSTED_TENANT = "cliente-demo"


def sandbox_routes(catalog: Catalog, http: httpx2.AsyncClient, url: str) -> Routes:
    async def public_keys() -> dict[str, Any]:
        return dict((await http.get(f"{url}/.well-known/jwks/{_TRUSTED_TENANT}")).json())

    packs = (pack for pack in catalog.manifests.values() if pack.sandbox)
    return [Mount(f"/sandbox/{pack.name}", pack.open_sandbox(public_keys)) for pack in packs]
