"""A dataset in `guarita tools`, in the panel, and in the edge agent's commands."""

import json

import jsonschema_rs
import pytest

from edge_agent import checks
from edge_agent.settings import EdgeSettings
from edge_agent.statements import statements
from mcp_server.manage.tools.checks import check_tools
from mcp_server.manage.tools.drafts import draft_tool
from mcp_server.manage.tools.files import definition_schema
from mcp_server.manage.tools.states import switch_tool
from mcp_server.settings import ServerSettings
from shared.definitions.dataset import DatasetDefinition
from shared.definitions.parsing import read_definition
from shared.documents import DocumentError
from shared.errors import SetupError
from tests.support.commands import guarita
from tests.support.datasets import BRANCHES, SALES, sale, sales_with
from tests.support.edge import GUARITA_EDGE, agent_process, put_behind_the_edge
from tests.support.panel import person_id, sign_in, words

ROWS = [
    sale("SP01", "2026-11-03", "A", 1, 60),
    sale("SP01", "2026-11-10", "B", 2, 90),
    sale("RJ02", "2026-11-29", "C", 3, 80),
]
NOVEMBER = {"initialDate": "2026-11-01", "finalDate": "2026-11-30"}
MISSPELT = sales_with("sales", measures={"faturamento": {"sum": "amout", "unit": "BRL"}})


def settings_of(shop, definitions):
    settings = shop.company.world.settings
    return settings.model_copy(update={"tool_definitions_dir": definitions.folder})


def variables(shop, folder):
    settings = shop.company.world.settings
    names = ["database_url", "redis_url", "guarita_secret_key"]
    return {name.upper(): settings.require(name) for name in names} | {
        "TOOL_DEFINITIONS_DIR": folder
    }


async def test_check_names_the_tenant_the_file_and_the_field(shop, definitions):
    await shop.load(*ROWS)
    path = definitions.write("sales.yaml", MISSPELT)
    env = variables(shop, definitions.folder)
    result = await guarita("tools", "check", "--tenant", shop.company.id, env=env)
    assert (result.returncode, result.stderr) == (
        1,
        f"Error: tenant {shop.company.id}: {path}: dataset.measures.faturamento.sum: "
        "`source` has no column amout. Did you mean 'amount'?\n",
    )


async def test_check_reads_the_statement_in_force_and_only_tools_that_are_on(shop, definitions):
    await shop.load(*ROWS)
    definitions.write("sales.yaml", SALES)
    settings = settings_of(shop, definitions)
    found = await check_tools(settings, shop.company.id)
    assert (found.faults, found.warnings) == ([], [])

    twice = "SELECT s.* FROM sales s CROSS JOIN (SELECT 1 AS n UNION SELECT 2) t"
    await shop.company.update(
        wms={"type": "postgres", "url": shop.url, "queries": {"sales": twice}}
    )
    [fault] = (await check_tools(settings, shop.company.id)).faults
    assert "with the statement set for sales" in fault
    assert "dataset.measures.faturamento.sum: fan-out" in fault

    await switch_tool(settings, "sales", shop.company.id, on=False)
    assert (await check_tools(settings, shop.company.id)).faults == []


async def test_a_database_out_of_reach_is_a_warning(shop, definitions):
    definitions.write("sales.yaml", MISSPELT)
    settings = settings_of(shop, definitions)
    company = shop.company
    unchecked = f"tenant {company.id}: not checked: the columns, types and rows of sales. "

    await company.update(wms={"type": "postgres", "url": f"{shop.url}_absent"})
    found = await check_tools(settings, company.id)
    assert (found.faults, [each.startswith(unchecked) for each in found.warnings]) == ([], [True])

    await put_behind_the_edge(company)
    assert (await check_tools(settings, company.id)).warnings == [
        f"{unchecked}Its database is behind an edge agent: run `guarita-edge check` there"
    ]
    with pytest.raises(SetupError, match="guarita-edge draft"):
        await draft_tool(settings, company.id, "sales", name=None)


async def test_ratio_that_its_parts_give_away_is_a_warning(definitions):
    ticket = {"ratio": ["faturamento", "pedidos"], "infoLevel": 3}
    path = definitions.write("sales.yaml", sales_with("sales", measures={"ticket": ticket}))
    found = await check_tools(ServerSettings(tool_definitions_dir=definitions.folder))
    assert found.warnings == [
        f"{path}: dataset.measures.ticket.infoLevel: at level 2, anyone can work it out from "
        "faturamento and pedidos. Raise the level of one of those",
        f"{path}: not checked: its columns, types and rows. There is no tenant",
    ]


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"source": "DELETE FROM sales"}, "dataset.source: must be exactly one SELECT"),
        ({"source": "SELECT :branch_id"}, "dataset.source: has the bind 'branch_id'"),
        ({"branch": None}, "dataset.branch: name the branch's column"),
        ({"time": {"column": "d", "stored": "text"}}, "dataset.time.stored: "),
        ({"mesures": {}}, "dataset.mesures: unknown key. Did you mean 'measures'?"),
        ({"measures": {"a": {"sum": "x * 2"}}}, "dataset.measures.a.sum: must be the name of"),
        ({"measures": {"a": {"sum": "x", "max": "x"}}}, "dataset.measures.a: a measure has exac"),
        ({"measures": {"a": {"ratio": ["x", "pedidos"]}}}, "dataset: measures.a.ratio: 'x' is not"),
        ({"measures": {"a": {"ratio": ["ticket", "pedidos"]}}}, "dataset: measures.a.ratio: 'tic"),
        ({"measures": {"a": {"sum": "x", "sameUnitBy": "y"}}}, "dataset: measures.a.sameUnitBy: "),
        ({"measures": {"preço": {"sum": "x"}}}, "dataset.measures.preço"),
        ({"measures": {"cliente": {"sum": "x"}}}, "dataset: measures.cliente: names more than"),
        ({"dimensions": {"mes": {"key": "x"}}}, "dataset: dimensions.mes: already has a meaning"),
        ({"dimensions": {"a": {"label": "x"}}}, "dataset.dimensions.a.key: "),
        ({"dimensions": {"a": {"key": "x", "show": ["y"]}}}, "dataset: dimensions.a.show: 'y'"),
        ({"segments": {"a": {"where": "1 = 1; SELECT 1"}}}, "dataset.segments.a.where: must be"),
        ({"time": None, "defaultPeriod": "month"}, "dataset: defaultPeriod: the dataset has no"),
    ],
)
def test_a_files_fault_names_the_file_and_the_field(definitions, changes, complaint):
    path = definitions.write("sales.yaml", sales_with("sales", **changes))
    with pytest.raises(DocumentError) as caught:
        read_definition(path, [DatasetDefinition])
    assert str(caught.value).startswith(f"{path}: {complaint}")


def test_editors_schema_covers_a_dataset(dataset_folder):
    validator = jsonschema_rs.validator_for(definition_schema())
    for path in dataset_folder.iterdir():
        validator.validate(json.loads(path.read_text()))
    assert not validator.is_valid(sales_with("sales", measures={"a": {"summ": "amount"}}))


async def test_draft_creates_a_file_and_never_overwrites_one(shop, definitions):
    await shop.load(*ROWS)
    path = definitions.folder / shop.company.id / "sales.yaml"
    command = ["tools", "draft", "sales", "--tenant", shop.company.id, "--to", path]
    env = variables(shop, definitions.folder)
    assert (await guarita(*command, env=env)).stdout.startswith(f"Created {path}.")
    drafted = path.read_text()

    path.write_text("# mine")
    again = await guarita(*command, env=env)
    assert (again.stderr, path.read_text()) == (
        f"Error: Cannot create {path}: File exists.\n",
        "# mine",
    )
    env = {"EDGE_DATA_BACKEND": "postgres", "POSTGRES_URL": shop.url}
    assert (await guarita("draft", "sales", program=GUARITA_EDGE, env=env)).stdout == drafted


async def test_a_datasets_arguments_can_be_typed(shop, dataset_folder):
    await shop.load(*ROWS)
    company = shop.company
    user = await company.person(branchIds=BRANCHES)
    typed = {
        **NOVEMBER,
        "branchId": "*",
        "measures": "faturamento, pedidos",
        "by": "cliente",
        "limit": "1",
        "filters": '[{"field": "cliente", "op": "not_in", "values": ["B"]}]',
    }
    pairs = [f"{name}={value}" for name, value in typed.items()]
    command = ["tools", "test", "sales", *pairs, "--tenant", company.id, "--as", user]
    result = json.loads((await guarita(*command, env=variables(shop, dataset_folder))).stdout)
    assert result["metricas"] == {"faturamento": 140, "pedidos": 2}
    assert [row["cliente"] for row in result["rows"]] == ["C"]

    admin = await sign_in(company.world)
    fields = {f"argument-{name}": value for name, value in typed.items()}
    fields["as-person"] = await person_id(company, user)
    page = words(await admin.submit(f"/admin/tenants/{company.id}/tools/sales", fields))
    assert f"{result['reading']} Faturamento R$ 140,00 Pedidos 2" in page
    assert "Separe com vírgulas: cliente, vendedor, filial" in page


async def test_panel_shows_the_level_from_which_a_dataset_exists(shop):
    admin = await sign_in(shop.company.world)
    page = await admin.read(f"/admin/tenants/{shop.company.id}/tools")
    assert "only_money · escopo billed_orders · nível 2" in page


def agents_settings(shop, definitions):
    return EdgeSettings(
        edge_data_backend="postgres",
        postgres_url=shop.url,
        edge_agent_mode="legacy-server",
        tool_definitions_dir=definitions.folder,
    )


async def test_agent_fails_for_its_own_dataset_and_only_warns_of_a_built_in_one(shop, definitions):
    await shop.load(*ROWS)
    path = definitions.write("sales.yaml", MISSPELT)
    definitions.write("sound.yaml", sales_with("sound"))
    found = [each async for each in checks.check(agents_settings(shop, definitions))]
    assert ("ok", "sound") in found
    assert {verdict for verdict, text in found if "analises pack" in text} == {"warning"}
    assert not any(verdict == "FAILED" and "analyze_" in text for verdict, text in found)
    assert [(verdict, text) for verdict, text in found if "dataset.measures" in text] == [
        (
            "FAILED",
            f"sales: {path}: dataset.measures.faturamento.sum: "
            "`source` has no column amout. Did you mean 'amount'?",
        )
    ]


async def test_agent_shows_the_source_its_members_and_what_goes_around_it(shop, definitions):
    definitions.write("sales.yaml", sales_with("sales", segments={"a": {"where": "1\n= 1"}}))
    printed = "\n".join(statements(agents_settings(shop, definitions)))
    assert "-- A dataset's statement is its source, which never runs alone." in printed
    assert printed.partition("-- sales, a dataset; binds: none\n")[2].splitlines() == [
        "--   branch: branch_id",
        "--   time: billed_at (timestamp)",
        "--   measure faturamento: sum of amount",
        "--   measure pedidos: countDistinct of order_id",
        "--   measure ticket: faturamento / pedidos",
        "--   measure clientes: countDistinct of customer_id",
        "--   measure linhas: count of rows",
        "--   dimension cliente: customer_id, named by customer",
        "--   dimension vendedor: seller_id, named by seller",
        "--   segment grandes: amount >= 90",
        "--   segment a: 1",
        "-- = 1",
        "SELECT branch_id, billed_at, order_id, customer_id, customer, seller_id, seller, amount",
        "FROM sales WHERE cancelled_at IS NULL;",
    ]


async def test_agent_logs_the_members_of_a_command_and_no_value(shop, dataset_folder, tmp_path):
    await shop.load(sale("SP01", "2026-11-03", "Zuleica", 1, 60))
    call = await shop.caller()
    filters = [
        {"field": "cliente", "values": ["zuleica"]},
        {"field": "linhas", "op": "lt", "values": [424242.5]},
    ]
    settings = {"postgres_url": shop.url, "tool_definitions_dir": dataset_folder}
    async with agent_process(shop.company, tmp_path, **settings) as agent:
        await call(by=["vendedor"], filters=filters, **NOVEMBER)
    assert '"lookup":"cliente"' in agent.output
    assert '"measures":["faturamento"],"by":["vendedor"]' in agent.output
    assert '"filters":["cliente","linhas"]' in agent.output
    assert "uleica" not in agent.output
    assert "424242.5" not in agent.output
