from shared.wire import HINTS_KEY, TOOLS_DIGEST_KEY
from tests.support.panel import sign_in


async def test_members_take_taught_words_and_nothing_else_changes(world, shop):
    token = await shop.company.person_token()
    admin = await sign_in(world, shop.company.id)
    path = f"/admin/tenants/{shop.company.id}/words/new"

    async def listing():
        await world.settle()
        async with world.mcp(token) as client:
            listed = await client.list_tools()
        hints = {tool.name: tool.meta[HINTS_KEY] for tool in listed.tools}
        return hints, listed.meta[TOOLS_DIGEST_KEY]

    before, digest_before = await listing()
    for group, members in before["sales"]["dataset"].items():
        if group in ("measures", "dimensions", "segments"):
            await admin.post(path, word=group, meaning=f"sales/{group}/{members[-1]['name']}")
            members[-1]["words"].append(group)
    after, digest_after = await listing()
    assert after == before
    assert digest_after != digest_before
