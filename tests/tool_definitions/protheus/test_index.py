import asyncio
import csv
import io
import sqlite3
from contextlib import closing

import pytest
from openpyxl import Workbook

from shared.errors import SetupError
from tests.support.commands import guarita
from tool_definitions.protheus.index.build import Inputs, build_index


def contents(folder):
    build_index(Inputs(folder), folder / "index", lambda _: None)
    with closing(sqlite3.connect(folder / "index")) as db:
        tables = ("tables", "fields", "indexes", "relations")
        return [db.execute(f"SELECT * FROM {table}").fetchall() for table in tables]


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def append(path, *lines):
    path.write_text(path.read_text() + "\n".join(lines) + "\n")


def as_a_database_exports(path, header, rows):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";")
    writer.writerow([name.lower() for name in (*header, "D_E_L_E_T_", "R_E_C_N_O_")])
    writer.writerow([*rows[0][:-1], "antigo", "*", 1])
    rows = [
        [f"{value},0" if value.isdigit() and path.stem != "SX9" else value for value in row]
        for row in rows
    ]
    writer.writerows([*(f"{value or 'NULL':12}" for value in row), " ", 2] for row in rows)
    path.with_stem(f"{path.stem.lower()}010").write_bytes(text.getvalue().encode("cp1252"))


def as_excel_saves(path, header, rows):
    book = Workbook()
    for row in (["Dicionário"], header, *reversed(rows)):
        book.active.append([int(value) if value.isdigit() else value for value in row])
    book.save(path.with_name(f"{path.stem}010.xlsx"))


@pytest.mark.parametrize("save", [as_a_database_exports, as_excel_saves])
def test_exports_as_people_make_them_give_the_same_index(exports, save):
    clean = contents(exports)
    for path in list(exports.glob("*.csv")):
        header, *rows = csv.reader(path.read_text().splitlines())
        path.unlink()
        save(path, header, rows)
    assert contents(exports) == clean


@pytest.mark.parametrize(
    ("name", "old", "new", "complaint"),
    [
        ("SX3", "X3_TIPO", "TIPO", "SX3.csv: row 1: the header lacks X3_TIPO"),
        ("SX3", "A1_COD,C,6", "A1_COD,C,seis", "row 3: X3_TAMANHO is 'seis'; expected a whole"),
        ("SX3", "A1_COD,C,6", "A1_COD,C,", "row 3: X3_TAMANHO is ''"),
        ("SX3", "A1_COD,C,6", "A1_COD,C,6.5", "row 3: X3_TAMANHO is '6.5'"),
        ("SX3", "A1_COD,C", "A1_COD,Z", "row 3: X3_TIPO is 'Z'; expected C, N, D, L or M"),
        ("SX3", "A1_LOJA", "A1_COD", "row 4: SA1 A1_COD is on an earlier row, with other values"),
        ("SX2", "SA2,", ",", "SX2.csv: row 3: X2_CHAVE is ''; expected a table's code"),
        ("SIX", "SA1,2", "SA1,?", "SIX.csv: row 3: ORDEM is"),
        ("SX9", "A1_COD+A1_LOJA", "", "SX9.csv: row 2: X9_EXPDOM is empty"),
    ],
)
def test_a_fault_is_named_and_the_old_index_stays(exports, name, old, new, complaint):
    contents(exports)
    before = (exports / "index").read_bytes()
    edit(exports / f"{name}.csv", old, new)
    with pytest.raises(SetupError, match=complaint):
        contents(exports)
    assert (exports / "index").read_bytes() == before
    assert not list(exports.glob("*.new"))


def test_an_export_that_is_missing_empty_or_there_twice_is_refused(exports):
    sx3 = exports / "SX3.csv"
    sx3.write_text(sx3.read_text().partition("\n")[0])
    with pytest.raises(SetupError, match="has no fields"):
        contents(exports)
    (exports / "sx3990.xlsx").touch()
    with pytest.raises(SetupError, match=r"several SX3 exports: SX3\.csv, sx3990\.xlsx"):
        contents(exports)
    (exports / "SX2.csv").unlink()
    with pytest.raises(SetupError, match="no SX2 export"):
        contents(exports)


async def test_the_command_swaps_the_index_under_a_running_server(agent, ask, exports):
    assert await agent("campos", tabela="SA1") == (
        "SOURCE_NOT_CONFIGURED: This tenant has no Protheus index. Ask the operator to run "
        f"`guarita protheus index FOLDER --tenant {agent.company.id}`."
    )
    agent.index(exports)
    edit(exports / "SX2.csv", "Clientes", "Fregueses")
    arguments = ["--tenant", agent.company.id, "--wiki", exports / "wiki"]
    command = asyncio.create_task(guarita("protheus", "index", exports, *arguments))
    seen = set()
    while not command.done():
        seen.add((await agent("indices", tabela="SA1")).partition("\n")[0])
        await asyncio.sleep(0.05)
    assert seen - {"# SA1 Fregueses"} == {"# SA1 Clientes"}
    assert "SX2.csv: 20 tables\n" in command.result().stdout
    assert (await agent("indices", tabela="SA1")).startswith("# SA1 Fregueses")
    assert (await ask("indices", tabela="SA1")).startswith("# SA1 Clientes")


async def test_the_command_warns_of_an_unknown_tenant_and_keeps_to_its_folder(database, exports):
    edit(exports / "SIX.csv", "INDICE", "TABELA")
    early, outside = await asyncio.gather(
        guarita("protheus", "index", exports, "--tenant", "ainda-nao", env=database),
        guarita("protheus", "index", exports, "--tenant", "../fora"),
    )
    assert "Warning: Unknown tenant 'ainda-nao'" in early.stdout
    assert early.stderr.endswith("the header lacks INDICE\nNo index was written.\n")
    assert (outside.returncode, outside.stderr) == (1, "Error: '../fora' is not a tenant id.\n")


async def test_a_damaged_index_asks_to_be_built_again(agent, exports):
    agent.index(exports)
    agent.index_file.write_bytes(agent.index_file.read_bytes()[:9000])
    assert "build it again" in await agent("campos", tabela="SA1")


async def test_a_customers_own_oddities(agent, exports):
    fields = (f"ZZ1,{n},ZZ1_C{n},C,1,0,A|B,,,,,,," for n in range(1, 161))
    append(exports / "SX3.csv", *fields, "ZZ1,1,ZZ1_C1,C,1,0,A|B,,,,,,,")
    append(exports / "SIX.csv", "SA1,A,A1_FILIAL+A1_EST,Estado,UF")
    append(exports / "SX9.csv", 'SA1,SC5,A1_NOME,"Left(C5_NOMECLI,9)",1,N')
    assert "tables that SX2 lacks, indexed without a name: ZZ1." in "".join(agent.index(exports))
    assert (await agent("campos", tabela="ZZ1")).endswith(
        "| ZZ1_C150 | A\\|B | C | 1 | real |\n\nPágina 1. Há mais: repita com `pagina=2`."
    )
    assert "| 10 (A) | `A1_FILIAL+A1_EST` |" in await agent("indices", tabela="SA1")
    assert (
        "| `A1_NOME` = `Left(C5_NOMECLI,9)` | expressões AdvPL, a converter para SQL; "
        "C5_NOMECLI é virtual (sem coluna) |"
    ) in await agent("relacionamentos", tabela="SC5")

    (exports / "SX9.csv").unlink()
    assert "Warning: no SX9 export, so the index has no relations." in agent.index(exports)
    assert (await agent("relacionamentos", tabela="SC5")).startswith("O SX9 não foi indexado")


async def test_a_wiki_as_people_keep_it(agent, exports, tmp_path):
    wiki = exports / "wiki"
    page = "---\r\ntitle: Integração\r\n---\r\nTexto.\r\n```\r\n# não é título\r\n```\r\n"
    (wiki / "Integração.MD").write_bytes(page.encode("cp1252"))
    (tmp_path / "segredo.md").write_text("sigiloso")
    (wiki / "atalho.md").symlink_to(tmp_path / "segredo.md")
    (wiki / ".rascunho.md").write_text("sigiloso")
    (wiki / "alheio.md").write_text("---\nstatus: avaliada\nempresa: outra\n---\nsigiloso")
    lines = [f"linha {n} de um texto longo" for n in range(2000)]
    (wiki / "longa.md").write_text("\n".join([*lines, "agulha"]))
    agent.index(exports)

    assert (await agent("buscar_wiki", termo="titulos")).startswith("## Integração\n")
    assert "# não é título" in await agent("ler_pagina", pagina="integracao")
    assert (await agent("buscar_wiki", termo="sigiloso")).startswith("Nada para")
    assert (await agent("buscar_wiki", termo="agulhas")).endswith("texto longo\n> agulha")
    first, second = [await agent("ler_pagina", pagina="longa", parte=n) for n in (1, 2)]
    assert first.endswith("Parte 1 de 2. Há mais: repita com `parte=2`.")
    assert [line for line in f"{first}\n{second}".splitlines() if "linha" in line] == lines
