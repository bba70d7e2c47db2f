import asyncio

from mcp import Client, StdioServerParameters

from tests.support.commands import GUARITA
from tool_definitions.protheus.index.build import Inputs, build_index
from tool_definitions.protheus.index.files import index_path


async def heading(data_dir, *flags, **variables):
    """With no variable that names a database, Redis or GitHub."""
    env = {"GUARITA_DATA_DIR": str(data_dir), **variables}
    arguments = ["stdio", "--pack", "protheus", *flags]
    server = StdioServerParameters(command=str(GUARITA), args=arguments, env=env)
    async with Client(server) as client:
        result = await client.call_tool("campos", {"tabela": "SA1010"})
    return result.content[0].text.partition("\n")[0]


async def test_the_pack_alone_reads_the_index_that_is_meant(exports, tmp_path):
    one, two, sx2 = tmp_path / "one", tmp_path / "two", exports / "SX2.csv"
    sx2.write_text(sx2.read_text().replace("Clientes", "Fregueses"))
    named = tmp_path / "índice #1?.sqlite"
    for path in (named, index_path(one, "a"), index_path(two, "a"), index_path(two, "b")):
        build_index(Inputs(exports), path, lambda _: None)
    *found, unchosen = await asyncio.gather(
        heading(two, PROTHEUS_INDEX_FILE=str(named)),
        heading(one),
        heading(one, "--sample"),
        heading(two),
    )
    assert found == ["# SA1 Fregueses", "# SA1 Fregueses", "# SA1 Clientes"]
    assert "set PROTHEUS_INDEX_FILE" in unchosen
