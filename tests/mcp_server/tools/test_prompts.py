"""Instructions, prompts and resources follow the caller's tools."""

import pytest
from mcp import MCPError

GLOSSARY = "guarita://wms/glossario"


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_caller_gets_what_goes_with_their_tools(world, company, mode):
    async with world.mcp(await company.person_token(scopes=["stock_summary"]), mode=mode) as client:
        assert "No armazém" in client.instructions
        assert "consignado" not in client.instructions
        assert [prompt.name for prompt in (await client.list_prompts()).prompts] == [
            "resumo_do_dia"
        ]
        [message] = (await client.get_prompt("resumo_do_dia", {"filial": "{tools}"})).messages
        assert "da filial {tools}, consultando get_stock_summary." in message.content.text
        assert [resource.uri for resource in (await client.list_resources()).resources] == [
            GLOSSARY
        ]
        assert "Disponível" in (await client.read_resource(GLOSSARY)).contents[0].text
        with pytest.raises(MCPError, match="Unknown argument 'loja'"):
            await client.get_prompt("resumo_do_dia", {"loja": "x"})


async def test_others_neither_see_nor_get_them_and_no_list_may_be_cached(world, company):
    async with world.mcp(await company.person_token(scopes=[]), mode="2026-07-28") as client:
        lists = [
            await client.list_prompts(),
            await client.list_resources(),
            await client.list_tools(),
        ]
        assert (lists[0].prompts, lists[1].resources) == ([], [])
        assert {(each.ttl_ms, each.cache_scope) for each in lists} == {(0, "private")}
        with pytest.raises(MCPError, match="Unknown prompt"):
            await client.get_prompt("resumo_do_dia")
        with pytest.raises(MCPError, match="Unknown resource"):
            await client.read_resource(GLOSSARY)


async def test_every_tool_is_described_and_every_offering_names_real_tools(world):
    tools = world.catalog.of(None)
    for tool in tools.values():
        listing = tool.listing
        assert listing.title
        assert listing.annotations.read_only_hint is not None
        assert (listing.output_schema is None) == (tool.definition.result == "markdown")
    for pack in world.catalog.manifests.values():
        for offered in (*pack.prompts, *pack.resources):
            assert {tools[name].pack for name in offered.tools} == {pack.name}
