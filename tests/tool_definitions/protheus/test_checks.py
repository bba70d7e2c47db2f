import asyncio

import pytest

from tests.support.commands import guarita
from tool_definitions.protheus.checks import statement_warnings

STOCK = "FROM SB2010 s WHERE s.D_E_L_E_T_ = ' ' AND B2_FILIAL = :branch_id"
PRODUCT = "B1_COD = B2_COD AND p.D_E_L_E_T_ <> '*' AND B1_FILIAL = ' '"
DELETED = "SB2 is read with its deleted rows. Add S.D_E_L_E_T_ = ' '."
BRANCH = "SB2 has no branch filter. Add one on S.B2_FILIAL."


@pytest.fixture
def check(tmp_path):
    def check(statement, dialect="default", wants_sample=True):
        where = {"tenant_id": "a", "data_dir": tmp_path, "wants_sample": wants_sample}
        return statement_warnings(statement, dialect, **where)

    return check


@pytest.mark.parametrize("dialect", ["default", "postgres", "oracle"])
@pytest.mark.parametrize(
    "statement",
    [
        f"SELECT SUM(b2_qatu) AS on_hand, s.R_E_C_N_O_, s.* {STOCK} ORDER BY on_hand",
        f"SELECT 'B2_NADA' AS b2_texto {STOCK} AND ROWNUM < 9 /* B2_OUTRO */ ORDER BY b2_texto",
        f"SELECT B1_DESC {STOCK}".replace("WHERE", f"LEFT JOIN erp.sb1010 p ON {PRODUCT} WHERE"),
        f"SELECT 1 {STOCK} AND EXISTS (SELECT 1 FROM SB1010 p WHERE {PRODUCT})",
        f"WITH t AS (SELECT B2_QATU AS qt_total {STOCK}) SELECT qt_total FROM t",
        f"SELECT B2_COD {STOCK} UNION ALL SELECT B2_LOCAL {STOCK} ORDER BY B2_COD",
        "SELECT 1 FROM SC5010 a, SC6010 b WHERE C6_FILIAL = C5_FILIAL AND RTRIM(C5_FILIAL) IN (:x)"
        " AND (a.\"D_E_L_E_T_\" = ' ' AND b.D_E_L_E_T_ = ' ')",
        "SELECT on_hand_qty FROM stock_daily_summary",
    ],
)
def test_a_sound_statement_has_no_warning(check, statement, dialect):
    assert check(statement, dialect) == []


@pytest.mark.parametrize(
    ("statement", "warnings"),
    [
        (f"SELECT B2_QATUAL {STOCK}", ["B2_QATUAL is not a field of SB2. Did you mean 'B2_QATU'?"]),
        (f"SELECT s.saldo {STOCK}", ["SALDO is not a field of SB2."]),
        (
            f"SELECT B2_XYZW {STOCK}".replace(" s ", " s, outra o "),
            ["B2_XYZW is not a field of SB2."],
        ),
        (
            "SELECT d1_descri AS d1_descri FROM sd1010 WHERE d_e_l_e_t_ = ' ' AND d1_filial = '01'",
            ["D1_DESCRI is virtual: SD1 has no such column."],
        ),
        ("SELECT B2_FILIAL, D_E_L_E_T_ FROM SB2010 s -- D_E_L_E_T_ = ' '", [DELETED, BRANCH]),
        (f"SELECT 1 {STOCK} OR B2_QATU > 0", [DELETED, BRANCH]),
        (f"SELECT 1 {STOCK}".replace("' '", "'*'"), [DELETED]),
        (f"SELECT 1 {STOCK} UNION SELECT 2 FROM SB2010 s", [DELETED, BRANCH]),
        (f"SELECT 1 FROM SB2010 s WHERE B2_COD IN (SELECT B2_COD {STOCK})", [DELETED, BRANCH]),
        (
            f"SELECT 1 FROM SB2010 s LEFT JOIN SB1010 p ON {PRODUCT} AND s.D_E_L_E_T_ = ' '",
            [DELETED, BRANCH],
        ),
        (
            "SELECT 1 FROM SB2010 s JOIN SB2010 t ON s.B2_FILIAL = t.B2_FILIAL"
            " WHERE t.D_E_L_E_T_ = ' '",
            [DELETED, BRANCH, BRANCH.replace("S.", "T.")],
        ),
        ("SELECT 1 FROM ZZ9010", ["the table ZZ9010 is not in the dictionary."]),
        (
            "SELECT FROM SB2010 WHERE (",
            ["its SQL could not be parsed, so it was not checked against the dictionary."],
        ),
    ],
)
def test_each_mistake_is_named(check, statement, warnings):
    assert check(statement) == warnings


def test_an_empty_text_filters_nothing_on_oracle(check):
    statement = f"SELECT 1 {STOCK}".replace("' '", "''")
    assert (check(statement, "postgres"), check(statement, "oracle")) == ([], [DELETED])


def test_a_tenant_with_no_dictionary_is_not_checked(check):
    assert check("SELECT B2_NADA FROM SB2010", wants_sample=False) == []


async def test_the_command_warns_of_files_and_overrides(agent, exports, definitions, database):
    agent.index(exports)
    tenant, sql = agent.company.id, "SELECT 1 AS total FROM SB2010 s WHERE B2_FILIAL = :branch_id"
    source = {
        "url": "postgresql://127.0.0.1:1/erp",
        "queries": {"stock": f"SELECT B2_XYZW {STOCK}"},
    }
    await agent.company.update(packs=["wms"], wms=source)
    about = {"name": "saldo", "title": "Saldo", "description": "Saldo.", "scope": "stock_summary"}
    definitions.write(f"{tenant}/saldo.yaml", {**about, "sql": sql, "metrics": ["total"]})
    in_the_file = f"Warning: tenant {tenant}, saldo: {DELETED}"

    alone, checked = await asyncio.gather(
        guarita("tools", "check", definitions.folder),
        guarita("tools", "check", definitions.folder, "--tenant", tenant, env=database),
    )
    assert (alone.returncode, alone.stdout.splitlines()[:-1]) == (0, [in_the_file])
    assert checked.stdout.splitlines()[:-1] == [
        f"Warning: tenant {tenant}, get_stock_summary: B2_XYZW is not a field of SB2.",
        in_the_file,
    ]
