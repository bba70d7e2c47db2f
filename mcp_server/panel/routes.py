"""Every address of the panel, and who may reach it."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from starlette.responses import Response
from starlette.routing import Route

from mcp_server.panel import accounts, sign_in
from mcp_server.panel.activity import changes, costs, overview, traces
from mcp_server.panel.credentials import pages as credentials
from mcp_server.panel.people import pages as people
from mcp_server.panel.people import people_files, personal_data
from mcp_server.panel.people.search import handle_of
from mcp_server.panel.tenants import pages as tenants
from mcp_server.panel.tools import journeys, tester
from mcp_server.panel.tools import pages as tools
from mcp_server.services import Services
from shared.pages.markup import marked
from shared.pages.site import Site
from shared.pages.visits import OperatorVisit, PageError
from shared.web.requests import Routes

Page = Callable[[Services, OperatorVisit], Awaitable[Response]]
Pages = list[tuple[str, Page, list[str]]]

READ, WRITE, FORM = ["GET"], ["POST"], ["GET", "POST"]
TENANT = "/tenants/{tenant_id}"

_CREDENTIALS: Pages = [
    ("/credentials", credentials.index, READ),
    ("/new-credential", credentials.create, FORM),
    ("/credentials/{credential_id}", credentials.edit, FORM),
    ("/credentials/{credential_id}/rotate", credentials.rotate, WRITE),
    ("/credentials/{credential_id}/revoke", credentials.revoke, WRITE),
    ("/credentials/grants/{grant_id:uuid}", credentials.disconnect, WRITE),
]
PLATFORM: Pages = [
    ("/tenants", tenants.index, READ),
    ("/new-tenant", tenants.create, FORM),
    ("/tools", tools.index, FORM),
    ("/accounts", accounts.index, READ),
    ("/new-account", accounts.edit, FORM),
    ("/accounts/{username}", accounts.edit, FORM),
    *_CREDENTIALS,
]
# Under TENANT, which `Site` checks against the operator.
ONE_TENANT: Pages = [
    ("", overview.show, READ),
    ("/settings", tenants.configure, FORM),
    ("/people", people.index, READ),
    ("/people/new", people.create, FORM),
    ("/people/import", people_files.import_, FORM),
    ("/people/export", people_files.export, READ),
    ("/people/{person_id:uuid}", people.edit, FORM),
    ("/people/{person_id:uuid}/link", people.link, WRITE),
    ("/access", tools.access, READ),
    ("/tools", tools.index, FORM),
    ("/tools/{tool}", tester.try_tool, FORM),
    ("/journeys", journeys.index, READ),
    ("/privacy", personal_data.show, FORM),
    ("/privacy/export", personal_data.export, READ),
    *_CREDENTIALS,
]
# Each of these narrows itself to the operator's tenants.
ANY_OPERATOR: Pages = [
    ("", overview.show, READ),
    ("/traces", traces.index, READ),
    ("/traces/{trace_id}", traces.show, READ),
    ("/costs", costs.show, READ),
    ("/costs/export", costs.export, READ),
    ("/changes", changes.index, READ),
    ("/password", sign_in.change_password, FORM),
    ("/logout", sign_in.sign_out, WRITE),
]


@asynccontextmanager
async def open_panel(services: Services) -> AsyncIterator[Routes]:
    templates = Path(__file__).with_name("templates")
    site = Site(services.store, services.settings, prefix="/admin", templates=templates)
    site.templates.filters |= {"handle": handle_of, "marked": marked}
    site.templates.globals["has_journeys"] = partial(journeys.has_journeys, services.catalog)

    def route(path: str, page: Page, methods: list[str], *, platform_only: bool = False) -> Route:
        return site.private(
            path,
            partial(page, services),
            methods=methods,
            platform_only=platform_only,
            max_bytes=people_files.MAX_FORM_BYTES if page is people_files.import_ else None,
        )

    yield [
        site.assets,
        site.public("/login", partial(sign_in.sign_in, services), methods=FORM),
        *(route(*page, platform_only=True) for page in PLATFORM),
        *(route(TENANT + path, page, methods) for path, page, methods in ONE_TENANT),
        *(route(*page) for page in ANY_OPERATOR),
        site.private("/{rest:path}", _elsewhere),
    ]


async def _elsewhere(visit: OperatorVisit) -> Response:
    if not (path := visit.request.url.path).endswith("/"):
        raise PageError
    return visit.redirect(path.rstrip("/"))
