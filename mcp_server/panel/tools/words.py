"""What a tenant's assistant did not understand, and the words that it has been taught."""

from starlette.responses import Response

from mcp_server.manage.changes import writing
from mcp_server.manage.learning.misses import group_misses
from mcp_server.manage.learning.teaching import (
    Meaning,
    WordRefusedError,
    checked_word,
    forget,
    meanings_of,
    teach,
)
from mcp_server.panel.forms import Field, Form
from mcp_server.panel.paging import Paging
from mcp_server.panel.tenants.lookup import tenant_url
from mcp_server.panel.tool_choices import tools_of
from mcp_server.services import Services
from mcp_server.tools.taught_words import taught_words
from shared.db.history.not_understood import latest_misses
from shared.db.history.said import said_in
from shared.pages.visits import OperatorVisit
from shared.tenants.tenant import Tenant


async def index(services: Services, visit: OperatorVisit) -> Response:
    tenant = await visit.tenant()
    store = services.store
    limit = services.settings.not_understood_messages
    taught = (await taught_words(store, tenant.tenant_id)).words
    misses = await latest_misses(store, tenant.tenant_id, limit=limit)
    page = Paging.of(visit).of_list(group_misses(misses, taught))
    shown = [group.latest.trace_id for group in page["rows"]]
    return visit.render(
        "words.html",
        tenant=tenant,
        taught=taught,
        meanings=meanings_of(tools_of(services.catalog, tenant)),
        said=await said_in(store, tenant.tenant_id, shown),
        counted=limit if len(misses) == limit else None,
        **page,
    )


async def new_word(services: Services, visit: OperatorVisit) -> Response:
    tenant = await visit.tenant()
    meanings = meanings_of(tools_of(services.catalog, tenant))
    options = [("", "Escolha"), *((one.id, one.title) for one in meanings.values())]
    hint = "Ignorada, a palavra deixa de barrar respostas. Só ignore a que nunca muda a pergunta."
    fields = [
        Field("word", "Palavra ou expressão", hint="Como as pessoas escrevem."),
        Field("meaning", "O que quer dizer", "select", hint=hint, options=options),
    ]
    form = Form(fields, {"word": visit.query("word")})
    if visit.is_post:
        form.read(visit)
        form.require("word", "meaning")
    if visit.is_post and not form.errors:
        try:
            return await _teach(services, visit, tenant, meanings)
        except WordRefusedError as error:
            form.refuse("word", str(error))
    return visit.render("word.html", status=form.status, tenant=tenant, form=form)


async def _teach(
    services: Services, visit: OperatorVisit, tenant: Tenant, meanings: dict[str, Meaning]
) -> Response:
    meaning = meanings[visit.field("meaning")]
    word = checked_word(visit.field("word"), meaning, meanings.values())
    async with writing(services.store) as connection:
        await teach(
            connection,
            tenant.tenant_id,
            word,
            meaning.id,
            by=visit.operator.username,
            max_words=services.settings.max_taught_words,
        )
        await visit.audit(
            "Ensinou uma palavra", tenant.tenant_id, meaning.id, connection=connection
        )
    return visit.redirect(tenant_url(tenant.tenant_id, "words"), f"“{word}” já está valendo.")


async def remove_word(services: Services, visit: OperatorVisit) -> Response:
    tenant_id = (await visit.tenant()).tenant_id
    meaning = visit.field("meaning")
    async with writing(services.store) as connection:
        if await forget(connection, tenant_id, visit.field("word"), meaning):
            await visit.audit("Removeu uma palavra", tenant_id, meaning, connection=connection)
    return visit.redirect(tenant_url(tenant_id, "words"), "Palavra removida.")
