"""`guarita protheus setup`, as an operator runs it."""

import pytest
import yaml

from shared.definitions.library import built_in_files
from tests.support.commands import guarita
from tool_definitions.protheus.index.build import Inputs, build_index
from tool_definitions.protheus.index.files import index_path


@pytest.fixture
def tools(tmp_path):
    return tmp_path / "tools/acme"


@pytest.fixture
def setup(tmp_path, tools):
    async def run(*flags, code=0):
        usual = ["--tenant", "acme", "--group", "01", "--layout", "EEFF", "--data-dir", tmp_path]
        done = await guarita("protheus", "setup", tools.parent, *usual, *flags)
        assert done.returncode == code, done.stderr
        return done.stdout + done.stderr

    return run


@pytest.fixture
def index(tmp_path, exports):
    def with_tables(*replacements):
        text = (exports / "SX2.csv").read_text("utf-8")
        for old, new in replacements:
            assert old in text
            text = text.replace(old, new)
        (exports / "SX2.csv").write_text(text, "utf-8")
        build_index(Inputs(exports), index_path(tmp_path, "acme"), lambda _: None)

    return with_tables


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


OTHER_WAYS = [
    *("--picking", "handhelds", "--inbound", "purchase-orders", "--reorder-point", "BZ_EMIN"),
    *("--sharing", "sa1=company,SE1=all", "--sharing", "SC7=company", "--look-back", "60"),
    *("--warehouses", "01, 02", "--reserved", "b2_qpedven", "--revenue", "D2_VALBRUT"),
]


@pytest.mark.parametrize("flags", [[], OTHER_WAYS])
async def test_files_pass_the_dictionarys_checks(setup, index, tools, tmp_path, flags):
    index()
    await setup(*flags)
    done = await guarita("tools", "check", tools.parent, "--data-dir", tmp_path)
    assert done.returncode == 0
    [unchecked] = [line for line in done.stdout.splitlines() if "Warning" in line]
    assert "source has no type" in unchecked


async def test_dictionary_check_sees_a_wrong_edit_to_a_dataset(setup, index, tools, tmp_path):
    index()
    await setup()
    sales = tools / "query_sales.yaml"
    text = sales.read_text("utf-8").replace("D2_QUANT", "D2_QUANTI")
    sales.write_text(text.replace("SELECT D1_FILIAL AS", "SELECT '0101' AS"), "utf-8")
    done = await guarita("tools", "check", tools.parent, "--data-dir", tmp_path)
    assert "query_sales: D2_QUANTI is not a field of SD2" in done.stdout
    assert "query_sales: SD1 has no branch filter" in done.stdout
    assert "SD2 has no branch filter" not in done.stdout


async def test_no_built_in_statement_is_left_to_read_other_tables(setup, tools):
    await setup()
    on_the_source = {
        path.stem for path in built_in_files() if path.parent.name in ("wms", "analises")
    }
    assert on_the_source <= {path.stem for path in tools.rglob("*.yaml")}
    assert not any(yaml.safe_load(path.read_text("utf-8"))["active"] for path in tools.glob("*/*"))


async def test_dictionary_gives_names_and_sharing_and_options_come_first(setup, index, tools):
    index(
        ("SB1010,Produtos,C,C,C", "SB1990,Produtos,C,E,E"),
        ("Clientes,C,C,C", "Clientes,C,C,E"),
        ("Vendedores,C,C,C", "Vendedores,E,E,E"),
    )
    await setup("--layout", "EEUUFFF", "--sharing", "SF4=all", "--table", "SA3=erp.SA3020")
    sales = (tools / "query_sales.yaml").read_text("utf-8")
    assert "SB1990 SB1 ON B1_FILIAL = CAST(D2_FILIAL AS CHAR(4))" in sales
    assert "SA1010 SA1 ON A1_FILIAL = CAST(D2_FILIAL AS CHAR(2))" in sales
    assert "ERP.SA3020 SA3 ON A3_FILIAL = D2_FILIAL" in sales
    assert "SF4010 SF4 ON F4_FILIAL = '       '" in sales


async def test_level_that_the_layout_lacks_counts_as_shared(setup, index, tools):
    index(("Clientes,C,C,C", "Clientes,C,E,E"))
    await setup("--layout", "FF")
    assert "A1_FILIAL = '  ' AND" in (tools / "get_order.yaml").read_text("utf-8")


async def test_another_groups_dictionary_is_refused(setup, index, tools):
    index()
    assert "not of the group 02" in await setup("--group", "02", code=1)
    await setup("--group", "02", "--no-index")
    assert "SB2020" in (tools / "get_stock_summary.yaml").read_text("utf-8")


@pytest.mark.parametrize("level", ["company", "all"])
async def test_tool_that_cannot_tell_branches_apart_is_switched_off(setup, tools, level):
    said = await setup("--sharing", f"SC5={level},SB2={level}")
    off = {path.stem for path in tools.glob("*.yaml") if "active: false" in path.read_text("utf-8")}
    assert off == {"get_order", "get_orders_flow_by_date", "query_open_orders", "query_stock"}
    assert "get_order is written switched off. SC5 is shared" in said
    summary = yaml.safe_load((tools / "get_stock_summary.yaml").read_text("utf-8"))
    assert summary.get("perBranch") is False or summary["notAdditive"] == summary["metrics"]
    assert (await guarita("tools", "check", tools.parent)).returncode == 0


async def test_second_run_shows_the_changes_and_keeps_every_edit(setup, tools):
    await setup()
    resaved = tools / "query_sales.yaml"
    resaved.write_bytes(resaved.read_text("utf-8").replace("\n", "\r\n").encode("utf-8-sig"))
    assert "is up to date" in await setup()

    edited = tools / "get_billed_orders_count.yaml"
    edit = edited.read_text("utf-8").replace("D2_TIPO = 'N'", "D2_TIPO IN ('N', 'C')")
    edited.write_text(edit, "utf-8")
    before = contents(tools)
    said = await setup("--revenue", "D2_VALBRUT")
    assert "+    SELECT D2_PEDIDO, SUM(CAST(D2_VALBRUT AS" in said
    assert "With --write, 2 of the files would change." in said
    assert contents(tools) == before

    assert f"{edited} has edits, and stays" in await setup("--revenue", "D2_VALBRUT", "--write")
    assert "D2_VALBRUT" in resaved.read_text("utf-8")
    assert edited.read_text("utf-8") == edit

    assert "kept in get_billed_orders_count.yaml.1.bak" in await setup("--force")
    assert (tools / "get_billed_orders_count.yaml.1.bak").read_text("utf-8") == edit
    assert "'C'" not in edited.read_text("utf-8")


async def test_operators_own_file_for_a_tool_is_not_doubled(setup, tools):
    own = tools / "wms/get_order.yaml"
    own.parent.mkdir(parents=True)
    own.write_text("name: get_order\n")
    assert f"{own} has edits, and stays" in await setup("--write")
    assert list(tools.rglob("get_order.yaml")) == [own]


@pytest.mark.parametrize(
    ("flags", "code", "words"),
    [
        (["--group", "1"], 2, "two characters, such as 01"),
        (["--layout", "FFEE"], 2, "a layout such as"),
        (["--warehouses", "01') OR ('1"], 2, "a warehouse's code"),
        (["--reserved", "B2_QEMP+1"], 2, "a field of SB2"),
        (["--sharing", "SA1=C"], 2, "all, company, unit, branch"),
        (["--sharing", "SZ1=all"], 1, "read no table SZ1"),
        (["--table", "SA1=x; DROP"], 1, "no name for the table SA1"),
        (["--tenant", "../x"], 1, "not a tenant id"),
    ],
)
async def test_wrong_option_is_named_and_nothing_is_written(setup, tools, flags, code, words):
    assert words in await setup(*flags, code=code)
    assert not tools.parent.exists()
