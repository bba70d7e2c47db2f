"""Filter values as people type them, and look-ups."""

import psycopg
import pytest

from shared.definitions.dataset import DatasetDefinition
from shared.definitions.statements import number_binds
from shared.sql.datasets.composing import compose
from shared.sql.datasets.requests import Lookup
from tests.support.datasets import COLUMNS, SALES, load_table, sale
from tests.support.sources import database_in
from tests.support.stores import run_sql

DAY = {"targetDate": "2020-11-03"}
CUSTOMERS = {
    "000001": "Construtora Ipê Roxo",
    "000002": "Depósito Boa Viga",
    "000003": "Ferragens Silva",
    "000004": "Casa Silva",
    "000005": "Silvana Tintas",
    "000006": "Caixa d\u2019Água & Cia. Ltda",
    "000007": "Lojas União",
    "000008": "LOJAS UNIÃO",
    "9 ": "Cimento CP II, saco de 50 kg",
}


@pytest.fixture
async def ask(shop):
    rows = [
        sale("SP01", "2020-11-03", name, int(key), int(key), customer_id=key)
        for key, name in CUSTOMERS.items()
    ]
    rows.append(sale("SP01", "2019-01-01", "Antigo Freguês", 10, 10))
    rows.append(sale("MG03", "2020-11-03", "Mineira Secreta", 11, 11))
    await shop.load(*rows)
    return await shop.caller()


def of(*values, field="cliente", **others):
    return [{"field": field, "values": list(values), **others}]


async def test_names_are_found_as_people_type_them(ask):
    typed = {
        "000001": 1,
        2: 2,
        "construtora ipe roxo": 1,
        "ROXO IPÊ": 1,
        "constr": 1,
        "deposito da boa viga": 2,
        "depozito boa vgia": 2,
        "ferragem silva": 3,
        "casa silva": 4,
        "caixa d'agua": 6,
        "simento": 9,
        "cimentos 50kg": 9,
        "9": 9,
    }
    for text, amount in typed.items():
        result = await ask(filters=of(text), **DAY)
        assert result.get("metricas") == {"faturamento": amount}, (text, result)
    assert "só cliente Cimento CP II, saco de 50 kg," in result["reading"]


async def test_several_matches_ask_which_and_the_key_settles_it(ask):
    result = await ask(filters=of("ipe roxo", "silva"), **DAY)
    assert result["outcome"] == "needs_input"
    assert "metricas" not in result
    question = result["next"]
    assert (question["field"], question["replaces"]) == ("cliente", "silva")
    assert question["choices"] == [
        {"value": "000004", "label": "Casa Silva"},
        {"value": "000003", "label": "Ferragens Silva"},
    ]
    assert (await ask(filters=of("ipe roxo", "000004"), **DAY))["metricas"] == {"faturamento": 5}

    namesakes = (await ask(filters=of("Lojas União"), **DAY))["next"]["choices"]
    labels = {choice["label"] for choice in namesakes}
    assert labels == {"Lojas União (000007)", "LOJAS UNIÃO (000008)"}


async def test_unknown_name_gives_the_nearest_and_no_figure(ask):
    for op in ("in", "not_in"):
        result = await ask(filters=of("Construtora Jatobá", op=op), **DAY)
        assert (result["outcome"], "metricas" in result) == ("not_found", False)
        assert result["nearest"][0] == {"value": "000001", "label": "Construtora Ipê Roxo"}
    elsewhere = await ask(branchId="RJ02", filters=of("casa silva"), **DAY)
    assert (
        elsewhere["message"]
        == 'Não encontrei cliente "casa silva" na filial RJ02 · Rio de Janeiro.'
    )
    for text in ["cimento 5 kg", "%", "_", "' OR 1=1 --", "\U0001f600", "Mineira Secreta"]:
        result = await ask(filters=of(text), **DAY)
        assert result["outcome"] == "not_found"
        assert "Mineira Secreta" not in [each["label"] for each in result["nearest"]]


async def test_known_customer_who_bought_nothing_in_the_period_is_zero(ask):
    assert (await ask(filters=of("antigo fregues"), **DAY))["metricas"] == {"faturamento": 0}


async def test_name_is_no_error_where_keys_are_numbers(shop):
    await shop.load(sale("SP01", "2020-11-03", "Silva", 7, 60, customer_id=5), customer_id="int")
    ask = await shop.caller("orders")
    assert (await ask(filters=of("silva"), **DAY))["metricas"] == {"faturamento": 60}
    assert (await ask(filters=of("007", field="pedido"), **DAY))["metricas"] == {"faturamento": 60}
    missing = await ask(filters=of(8, field="pedido"), **DAY)
    assert (missing["outcome"], missing["nearest"]) == ("not_found", [])


@pytest.mark.parametrize(
    ("encoding", "codec"), [("LATIN1", "latin-1"), ("SQL_ASCII", "utf-8"), ("SQL_ASCII", "cp1252")]
)
async def test_accented_keys_are_found_in_any_encoding(world, database, encoding, codec):
    url = await database_in(encoding, beside=database)
    shop_rows = [sale("SP01", "2020-11-03", "Ipe", 1, 1), sale("SP01", "2020-11-03", "Azul", 2, 10)]
    await load_table(url, "sales", COLUMNS, shop_rows)
    name = f"convert_from(decode('{'Ipê Roxo'.encode(codec).hex()}', 'hex'), '{encoding}')"
    await run_sql(url, f"UPDATE sales SET customer_id = {name}, customer = {name} WHERE amount = 1")
    token = await (await world.company(wms={"type": "postgres", "url": url})).person_token()
    for filters, amount in [(of("ipe", "azul"), 11), (of("Ipê Roxo", op="not_in"), 10)]:
        result = await world.call(token, "sales", filters=filters, **DAY)
        assert result["metricas"] == {"faturamento": amount}


async def test_one_of_hundreds_alike_is_not_chosen_in_silence(shop):
    rows = [sale("SP01", "2020-11-03", f"Silvana {n}", n, 1) for n in range(300)]
    await shop.load(*rows)
    ask = await shop.caller()
    result = await ask(filters=of("silvana"), **DAY)
    assert (result["outcome"], len(result["next"]["choices"])) == ("needs_input", 10)
    assert "Há mais opções" in result["next"]["prompt"]
    assert (await ask(filters=of("silvana 299"), **DAY))["metricas"] == {"faturamento": 1}


async def test_branches_are_filtered_by_code_or_name(ask):
    result = await ask(branchId=None, filters=of("rio", field="filial"), **DAY)
    assert (result["branchIds"], result["metricas"]) == (["RJ02"], {"faturamento": 0})
    assert (await ask(filters=of("MG03", field="filial"), **DAY))["outcome"] == "not_found"
    assert (await ask(branchId=None, **DAY))["next"]["argument"] == "branchId"


async def test_lookup_lists_and_finds_values(ask):
    page = await ask(lookup={"field": "cliente"}, limit=1)
    assert page["rows"] == [{"cliente": "Antigo Freguês", "clienteKey": "Antigo Freguês"}]
    assert page["truncated"]
    found = await ask(branchId=None, lookup={"field": "cliente", "text": "silva"})
    assert [(row["clienteKey"], row["match"]) for row in found["rows"]] == [
        ("000004", "words"),
        ("000003", "words"),
        ("000005", "prefix"),
    ]
    assert (await ask(lookup={"field": "cliente", "text": "xyz"}))["outcome"] == "not_found"


async def test_a_name_is_tested_against_each_value_and_not_each_row(shop):
    await shop.load(*(sale("SP01", "2020-11-03", "A", number, 1) for number in range(50)))
    dataset = DatasetDefinition.model_validate(SALES).dataset
    lookup = Lookup(dimension="cliente", branches=("SP01",), name="a", words=("a",), limit=5)
    found = compose(dataset, lookup, source="SELECT * FROM sales", dialect="postgres", only={})
    text, names = number_binds(found.text)
    with psycopg.connect(shop.url, cursor_factory=psycopg.RawCursor) as database:
        rows = database.execute(f"EXPLAIN {text}", [found.binds[name] for name in names])
        plan = "\n".join(line for (line,) in rows)
    _, reading_the_table = plan.split("Scan on sales")
    assert "translate" in plan
    assert "translate" not in reading_the_table
