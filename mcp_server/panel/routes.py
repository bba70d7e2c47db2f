"""Every address of the panel, and who may reach it."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from starlette.responses import Response
from starlette.routing import Route

from mcp_server.panel import accounts, sign_in
from mcp_server.panel.activity import changes, costs, overview, traces
from mcp_server.panel.credentials.pages import (
    disconnect_client,
    edit_credential,
    new_credential,
    revoke_token,
    rotate_token,
    show_credentials,
)
from mcp_server.panel.people import personal_data, sheets, subscriptions
from mcp_server.panel.people.lookup import handle_of
from mcp_server.panel.people.pages import edit_person, link_person, list_people, new_person
from mcp_server.panel.tenants.pages import configure_tenant, list_tenants, new_tenant
from mcp_server.panel.tenants.setup import show_setup
from mcp_server.panel.tools import access, journeys, switches, tester, words
from mcp_server.services import Services
from shared.pages.markup import marked
from shared.pages.site import Site
from shared.pages.visits import OperatorVisit, PageError
from shared.web.requests import Routes

Page = Callable[[Services, OperatorVisit], Awaitable[Response]]
Pages = list[tuple[str, Page, list[str]]]

READ = ["GET"]
WRITE = ["POST"]
FORM = ["GET", "POST"]
TENANT = "/tenants/{tenant_id}"

_CREDENTIALS: Pages = [
    ("/credentials", show_credentials, READ),
    ("/new-credential", new_credential, FORM),
    ("/credentials/{credential_id}", edit_credential, FORM),
    ("/credentials/{credential_id}/rotate", rotate_token, WRITE),
    ("/credentials/{credential_id}/revoke", revoke_token, WRITE),
    ("/credentials/grants/{grant_id:uuid}", disconnect_client, WRITE),
]
PLATFORM: Pages = [
    ("/tenants", list_tenants, READ),
    ("/new-tenant", new_tenant, FORM),
    ("/tools", switches.index, FORM),
    ("/accounts", accounts.index, READ),
    ("/new-account", accounts.edit, FORM),
    ("/accounts/{username}", accounts.edit, FORM),
    *_CREDENTIALS,
]
# Under TENANT, which `Site` checks against the operator.
ONE_TENANT: Pages = [
    ("", overview.show, READ),
    ("/setup", show_setup, FORM),
    ("/settings", configure_tenant, FORM),
    ("/people", list_people, READ),
    ("/people/new", new_person, FORM),
    ("/people/import", sheets.import_sheet, FORM),
    ("/people/export", sheets.export_sheet, READ),
    ("/people/{person_id:uuid}", edit_person, FORM),
    ("/people/{person_id:uuid}/link", link_person, WRITE),
    ("/access", access.show, READ),
    ("/tools", switches.index, FORM),
    ("/tools/{tool}", tester.try_tool, FORM),
    ("/words", words.index, READ),
    ("/words/new", words.new_word, FORM),
    ("/words/remove", words.remove_word, WRITE),
    ("/subscriptions", subscriptions.index, READ),
    ("/subscriptions/{id:uuid}", subscriptions.change, WRITE),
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
    ("/traces/{trace_id}/export", traces.export_case, READ),
    ("/traces/{trace_id}/files/{reply_id}", traces.download_file, READ),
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
            max_bytes=sheets.MAX_FORM_BYTES if page is sheets.import_sheet else None,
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
    path = visit.request.url.path
    if not path.endswith("/"):
        raise PageError
    return visit.redirect(path.rstrip("/"))
