"""Times the panel's pages for a tenant of 50,000 people, against one of 50.

Run `python -m bench.panel`. It starts a demo of its own, and imports both through the panel.
"""

import asyncio
import random
import statistics
import time
from types import SimpleNamespace

import click
import httpx2

from shared.db.store import open_store
from shared.process.settings import Settings, load_settings
from tests.support.commands import running_stack
from tests.support.panel import form_in, sign_in
from tests.support.stores import public_folder

SIZES = (50, 50_000)
TURNS_A_PERSON = 4
ROUNDS = 9
FIRST = "Ana Bruno Célia Davi Érica Fábio Gisele Hélio Inês João".split()
LAST = "Araújo Brandão Conceição Dias Esteves Falcão Guimarães Lins Magalhães Nóbrega".split()
PAGES = {
    "first page": "{at}/people",
    "last page": "{at}/people?page={last}",
    "common name": "{at}/people?q=joao",
    "three names": "{at}/people?q=joao+lins+dias",
    "end of a phone": "{at}/people?q=00042",
    "who sees what": "{at}/access",
    "latest turns": "/admin/traces?tenant={id}",
    "turns by name": "/admin/traces?tenant={id}&q=joao+lins+dias",
    "failed turns": "/admin/traces?tenant={id}&failed=on",
    "overview": "{at}",
}
TURNS = """
    WITH conversation AS (
        INSERT INTO conversations (tenant_id, channel)
        SELECT tenant_id, 'whatsapp' FROM user_access WHERE tenant_id = %(id)s RETURNING id
    ), turn AS (
        INSERT INTO inbox (tenant_id, conversation_id, provider_key, trace_id, content, state,
                           received_at)
        SELECT %(id)s, id, uuid_send(gen_random_uuid()), md5(random()::text), %(content)s, 'done',
               now() - random() * interval '30 days'
        FROM conversation, generate_series(1, %(turns)s) RETURNING *
    )
    INSERT INTO outbox (tenant_id, conversation_id, inbox_id, trace_id, content, created_at, state)
    SELECT tenant_id, conversation_id, id, trace_id, content,
           received_at + random() * interval '2 s',
           CASE WHEN mod(id, 1000) = 0 THEN 'failed' ELSE 'read' END
    FROM turn
"""


async def fill(operator, store, size):
    tenant_id = f"bench-{size}"
    names = random.Random(size)
    await operator.submit("/admin/new-tenant", {"wms.type": "mock"}, name="B", tenantId=tenant_id)
    rows = (
        f"{names.choice(FIRST)} {' '.join(names.sample(LAST, 2))};1197{n:07};SP01;stock_summary\n"
        for n in range(size)
    )
    sheet = ("nome;telefone;filiais;escopos\n" + "".join(rows)).encode()
    path = f"/admin/tenants/{tenant_id}/people/import"
    started = time.perf_counter()
    preview = await operator.post(path, {"file": sheet})
    imported = await operator.post(path, **form_in(preview))
    if not imported.is_redirect:
        raise SystemExit("The import was refused.")
    click.echo(f"{size} people previewed and imported in {time.perf_counter() - started:.1f} s")
    message = {"kind": "text", "text": "estoque", "sender": {}}
    content = store.keyring.seal(message, tenant_id=tenant_id)
    await store.db.execute(TURNS, {"id": tenant_id, "content": content, "turns": TURNS_A_PERSON})


async def median_ms(operator, template, size):
    tenant_id = f"bench-{size}"
    times = []
    path = template.format(at=f"/admin/tenants/{tenant_id}", id=tenant_id, last=size // 50)
    for _ in range(ROUNDS):
        started = time.perf_counter()
        (await operator.get(path)).raise_for_status()
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1000


async def measure(demo):
    settings = load_settings(Settings, guarita_data_dir=demo.data_dir)
    async with (
        open_store(settings) as store,
        httpx2.AsyncClient(timeout=300, trust_env=False) as http,
    ):
        operator = await sign_in(SimpleNamespace(store=store, http=http, url=demo.stack["url"]))
        for size in SIZES:
            await fill(operator, store, size)
        await store.db.execute("VACUUM ANALYZE")
        for name, template in PAGES.items():
            small, large = [await median_ms(operator, template, size) for size in SIZES]
            click.echo(f"{name:16}{small:6.0f} ms{large:6.0f} ms{large / small:6.1f}×")


async def main():
    with public_folder() as folder:
        async with running_stack(folder, "demo") as demo:
            await measure(demo)


if __name__ == "__main__":
    asyncio.run(main())
