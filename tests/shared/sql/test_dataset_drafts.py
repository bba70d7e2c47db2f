"""Drafting a dataset from tables of several schools of naming."""

from datetime import datetime

import pytest

from shared.definitions.dataset import DatasetDefinition
from shared.definitions.parsing import read_definition
from shared.errors import SetupError
from shared.sql.datasets.checks.run import check_dataset
from shared.sql.datasets.drafts.draft import draft_dataset
from shared.sql.datasets.probe import Probe
from shared.sql.samples import load_samples
from tests.support.sources import opened
from tests.support.stores import run_sql

NOW = datetime(2026, 12, 1, 9)
TABLES = """
CREATE TABLE sales (id serial, branch_id text, created_at timestamp, billed_at timestamptz,
  order_id integer, customer_id uuid, customer_name text, customer_email text, product_id integer,
  product text, quantity integer, unit_price numeric, freight money, total_amount numeric,
  discount real, notes text, cancelled_at timestamp);
INSERT INTO sales VALUES (1, 'ZQ01', now(), now(), 771234, gen_random_uuid(), 'Zuleica', 'z@q.br',
  5, 'Zinco', 2, 4.5, 1, 98765.43, 0.15, 'Zelo', NULL);
CREATE TABLE resumo (price_subtotal numeric, total_pedidos int, item_count int, custo_medio numeric,
  prazo_medio numeric, centro_custo int, id_valor int, updated_at timestamp);
CREATE TABLE sd2010 (d2_filial char(4), d2_doc varchar(9), d2_item char(2), d2_emissao char(8),
  d2_cliente varchar(8), d2_quant float8, d2_prcven float8, d2_total float8, d_e_l_e_t_ char(1),
  r_e_c_n_o_ bigint);
INSERT INTO sd2010 VALUES ('0101', '000123', '01', '20261130', 'C1  ', 1, 2, 2, ' ', 1);
CREATE TABLE "Notas Fiscais" ("FILIAL" int, "Data de Emissão" int, "CodCli" int,
  "Razão Cliente" text,
  "order" int, "user" text, "Valor (R$)" numeric, "% Desc" numeric, "update" text, "2ª via" boolean,
  "a""b: #c" text, "semana" text, "Índice" numeric, "Tipo Frete" int);
INSERT INTO "Notas Fiscais" VALUES (1, 20261130, 2, 'Z', 3, 'z', 1, 5, 'z', true, 'z', 'z', 1.5, 1);
CREATE TABLE vazia (CODFILIAL text, DTFAT varchar(8), NUMPED numeric, CODCLI numeric, CLIENTE text,
  VLTOTAL numeric);
CREATE TABLE pedidos (num_pedido int, data date, valor_frete numeric);
CREATE TABLE linhas (num_pedido int, valor numeric);
INSERT INTO pedidos VALUES (1, '2026-11-30', 10);
INSERT INTO linhas VALUES (1, 5), (1, 6);
CREATE TABLE planilha (
    "Unidade" text, "Dia do atendimento" text, "Honorários (R$)" text, "NFENumber" int,
    fee_cents bigint);
INSERT INTO planilha VALUES ('0101', '30/11/2026', '1.200,50', 7, 1990);
CREATE VIEW itens AS SELECT n AS num_nf, n % 8 AS cod_cli, 'Cliente ' || n % 8 AS razao_social,
  'P' || n % 7 AS cod_prod, 'Produto ' || n % 7 AS descricao, 'Grupo ' || n % 7 / 4 AS nome,
  n % 3 AS cod_vend, CASE WHEN n < 600 THEN 'V' || n % 3 ELSE 'Outro' END AS nome_vend,
  1.5 AS vl_total
  FROM generate_series(1, 600) n;
"""


@pytest.fixture(scope="module")
async def postgres(stores):
    url = await stores.new_database_url()
    await run_sql(url, TABLES)
    return url


@pytest.fixture
def draft(tmp_path):
    """Its text and its dataset, once it has been loaded from a file and has passed the check."""

    async def draft(address, table_or_query, name=None):
        async with opened(address) as database:
            text = await draft_dataset(database, table_or_query, name=name, local_now=NOW)
            (tmp_path / "draft.yaml").write_text(text)
            definition = read_definition(tmp_path / "draft.yaml", [DatasetDefinition])
            probe = Probe(database, definition.statement(database.dialect), NOW)
            assert await check_dataset(definition.dataset, probe) == [], text
        return text, definition.dataset

    return draft


def figures(dataset):
    return {
        name: (each.aggregate, each.column, each.unit) for name, each in dataset.measures.items()
    }


def pairs(dataset):
    return {name: (each.key, each.label) for name, each in dataset.dimensions.items()}


async def test_english_names(postgres, draft):
    text, dataset = await draft(postgres, "public.sales")
    assert (dataset.branch, dataset.time.column) == ("branch_id", "billed_at")
    assert pairs(dataset) == {
        "pedido": ("order_id", None),
        "cliente": ("customer_id", "customer_name"),
        "produto": ("product_id", "product"),
    }
    assert list(figures(dataset).items()) == [
        ("valor_total", ("sum", "total_amount", "BRL")),
        ("frete", ("sum", "freight", "BRL")),
        ("quantidade", ("sum", "quantity", None)),
        ("preco_unitario_medio", ("mean", "unit_price", "BRL")),
        ("pedidos", ("countDistinct", "pedido_na_filial", None)),
        ("ticket", ("ratio", None, "BRL")),
        ("registros", ("count", None, None)),
    ]
    assert "If cancelled_at marks some" in text
    assert "customer_email: may be personal" in text
    assert not any(value in text for value in ("ZQ01", "771234", "Zuleica", "Zinco", "98765"))


async def test_words_of_money_do_not_make_a_sum_of_money(postgres, draft):
    _, dataset = await draft(postgres, "resumo")
    assert {column: (how, unit) for how, column, unit in figures(dataset).values() if column} == {
        "price_subtotal": ("sum", "BRL"),
        "total_pedidos": ("sum", None),
        "item_count": ("sum", None),
        "custo_medio": ("mean", "BRL"),
    }
    assert dataset.time is None


async def test_cents_are_divided_and_figures_in_text_are_no_dimensions(postgres, draft):
    text, dataset = await draft(postgres, "planilha")
    assert (dataset.branch, list(dataset.dimensions)) == ("unidade", ["nota"])
    assert "fee_cents / 100.0 AS fee_cents" in dataset.source["default"]
    assert figures(dataset)["fee"] == ("sum", "fee_cents", "BRL")
    assert "Dia do atendimento: may be a date" in text
    assert "Honorários (R$): may be a number stored as text" in text


async def test_protheus_names(postgres, draft):
    text, dataset = await draft(postgres, "SD2010")
    assert (dataset.branch, dataset.time.stored) == ("d2_filial", "yyyymmdd")
    assert [each.sum for each in dataset.measures.values() if each.sum] == ["d2_total", "d2_quant"]
    assert list(dataset.dimensions) == ["nota", "cliente"]
    assert "WHERE d_e_l_e_t_ <> '*'" in text
    assert "RTRIM(d2_cliente)" in text


async def test_odd_names(postgres, draft):
    text, dataset = await draft(postgres, '"Notas Fiscais"')
    assert (dataset.branch, dataset.time.column) == ("filial", "data_de_emissao")
    assert pairs(dataset)["cliente"] == ("cod_cli", "razao_cliente")
    assert [each.sum for each in dataset.measures.values() if each.sum] == ["valor_r", "indice"]
    assert dataset.level_of(dataset.measures["indice"]) == 2
    assert '"user" AS col_user' in text
    assert "update: rename with AS" in text


async def test_empty_table_with_glued_names(postgres, draft):
    _, dataset = await draft(postgres, "vazia")
    assert (dataset.branch, dataset.time.stored) == ("codfilial", "yyyymmdd")
    assert pairs(dataset) == {"pedido": ("numped", None), "cliente": ("codcli", None)}
    assert figures(dataset)["valor_total"] == ("sum", "vltotal", "BRL")


@pytest.mark.parametrize(
    "columns",
    [
        "num_nf, cod_cli, razao_social, cod_prod, descricao",
        "descricao, razao_social, cod_prod, cod_cli, num_nf",
    ],
)
@pytest.mark.parametrize("rows", [1, 600])
async def test_bare_names_go_to_the_keys_that_determine_them(postgres, draft, columns, rows):
    query = f"SELECT {columns}, vl_total FROM itens WHERE num_nf <= {rows}"
    _, dataset = await draft(postgres, query, "consultar_vendas")
    assert pairs(dataset) == {
        "nota": ("num_nf", None),
        "cliente": ("cod_cli", "razao_social"),
        "produto": ("cod_prod", "descricao"),
    }


@pytest.mark.parametrize(
    "columns",
    [
        "cod_cli, descricao AS nome_cli",
        "cod_cli, descricao AS nome",
        "cod_prod, nome",
        "razao_social, descricao",
        # Only the last row, which is not among those sampled, has a second name.
        "cod_vend, nome_vend",
    ],
)
async def test_column_that_does_not_name_a_key_is_no_label(postgres, draft, columns):
    _, dataset = await draft(postgres, f"SELECT {columns}, vl_total FROM itens", "consultar_vendas")
    assert not any(each.label for each in dataset.dimensions.values())


async def test_measure_that_a_querys_join_repeats_becomes_a_comment(postgres, draft):
    query = "SELECT * FROM pedidos JOIN linhas USING (num_pedido); -- tudo"
    text, dataset = await draft(postgres, query, "vendas")
    assert list(dataset.measures) == ["valor", "pedidos", "ticket", "registros"]
    assert "# valor_frete: {sum: valor_frete" in text
    assert "No branch was found" in text


async def test_oracle_and_the_mock(oracle, draft):
    columns = "filial CHAR(4), emissao DATE, cod_cli NUMBER, nome_cli VARCHAR2(20), vlr NUMBER"
    await oracle.create("guarita_vendas", columns, [("01", NOW, 1, "Zuleica", 2)])
    _, dataset = await draft(oracle.address, "guarita_vendas")
    assert (dataset.branch, dataset.time.column) == ("filial", "emissao")
    assert pairs(dataset) == {"cliente": ("cod_cli", "nome_cli")}

    _, dataset = await draft(load_samples()["wms"], "stock_daily_summary")
    assert dataset.time.column == "summary_date"
    assert all(each.balance for each in dataset.measures.values() if each.sum)


@pytest.mark.parametrize(
    ("given", "name", "complaint"),
    [
        ("absent", None, 'Cannot read it: relation "absent" does not exist'),
        ("DELETE FROM sales", None, "must be exactly one SELECT"),
        ("SELECT * FROM sales WHERE id = :id", None, "has the bind 'id'"),
        ("sales", "Minhas Vendas", "--name takes"),
    ],
)
async def test_bad_input(postgres, draft, given, name, complaint):
    with pytest.raises(SetupError, match=complaint):
        await draft(postgres, given, name)
