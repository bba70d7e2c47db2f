"""Restrictions come in through `apply` and the people sheet, and go out in exports."""

import random

import pytest

from mcp_server.auth.people import read_people
from mcp_server.manage.privacy.requests import export_data
from mcp_server.manage.privacy.subjects import find_subject
from mcp_server.manage.roster.exporting import export_people
from mcp_server.manage.roster.importing import import_people
from mcp_server.manage.roster.remarks import CellError
from mcp_server.manage.roster.restrictions import read_restrictions, spell_restrictions
from shared.documents import DocumentError

PHONE = "5511988881001"
FIVE = {"vendedor": ("000005",)}
NAMES = {"vendedor": (), "cliente": ()}


async def stored(company):
    async with company.world.store.db.connection() as connection:
        return [person.only for person in await read_people(connection, [company.id])]


async def apply_yaml(company, folder, only):
    path = folder / "people.yaml"
    entry = f"tenantId: {company.id}, channel: whatsapp, userId: {PHONE}, only: {only}"
    path.write_text(f"userAccess: [{{{entry}}}]")
    return await company.world.apply_file(path)


async def bring(company, sheet, **options):
    world = company.world
    tenant = await world.store.tenants.require(company.id)
    return await import_people(world.store, world.catalog, tenant, sheet.encode(), **options)


async def test_unquoted_keys_stay_as_typed(company, tmp_path):
    await apply_yaml(company, tmp_path, "{vendedor: [000005, 010, 12, 1.10, 1e3, NO, 12]}")
    assert await stored(company) == [{"vendedor": ("000005", "010", "12", "1.10", "1e3", "NO")}]


@pytest.mark.parametrize(
    ("only", "fault"),
    [
        ("{vendedor: }", "only.vendedor: expected a list"),
        ("{vendedor: 000005}", "only.vendedor: expected a list"),
        ("{vendedor: ['']}", "only.vendedor[0]: String should have at least 1"),
        ("{vendedor: [true]}", "only.vendedor[0]: Input should be a valid string"),
        ("[vendedor]", "only: Input should be a valid dictionary"),
        pytest.param(f"{{vendedor: {list(range(1001))}}}", "has over 1000 keys", id="too many"),
    ],
)
async def test_unclear_restriction_is_refused_and_never_dropped(company, tmp_path, only, fault):
    with pytest.raises(DocumentError) as refusal:
        await apply_yaml(company, tmp_path, only)
    assert fault in str(refusal.value)
    assert await stored(company) == []


async def test_apply_warns_of_an_unknown_an_empty_and_a_lifted_restriction(company, tmp_path):
    report = await apply_yaml(company, tmp_path, "{vendedores: [5], vendedor: []}")
    assert "'vendedores', which no tool knows" in str(report.warnings)
    assert "no key under only.vendedor" in str(report.warnings)
    report = await apply_yaml(company, tmp_path, "{}")
    assert "lifts the restriction 'vendedor'" in str(report.warnings)
    assert report.changes == [f"updated person {company.id}/whatsapp/{PHONE}: only"]


@pytest.mark.parametrize(
    ("text", "only"),
    [
        ("", {}),
        ("vendedor:", {"vendedor": ()}),
        ("VENDEDOR=000005;", FIVE),
        ("vendedor\xa0:\t\u200e000005", FIVE),
        (
            "vendedor: 5; 7\r\n5, cliente: Casa Sá",
            {"vendedor": ("5", "7"), "cliente": ("Casa Sá",)},
        ),
        ('cliente: "Sá, Irmãos", "000001 01"', {"cliente": ("Sá, Irmãos", "000001 01")}),
    ],
)
def test_restrictions_are_read_as_people_type_them(text, only):
    assert read_restrictions(text, [], held=NAMES) == only


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("000005", "cannot be read"),
        ("vendedor 000005", "cannot be read"),
        ("vendedor: 5 cliente: 7", "cannot be read"),
        ('vendedor: "5', "cannot be read"),
        ("vendedor: “5”", "cannot be read"),
        ("vendedor: 5 e 7", "one key or a list"),
        ("vendedor: 5 7", "one key or a list"),
        ("vendedor: [5]", "one key or a list"),
        ("regiao: sul", "no tool knows"),
        pytest.param("vendedor: " + "x" * 201, "over 200 characters", id="long"),
        pytest.param("vendedor: " + str(list(range(1001)))[1:-1], "over 1000 keys", id="many"),
    ],
)
def test_unclear_text_is_refused(text, fault):
    with pytest.raises(CellError, match=fault):
        read_restrictions(text, [], held=NAMES)


def test_whatever_is_spelt_reads_back_the_same():
    chance = random.Random(16)

    def key():
        return "".join(chance.choices("01eç ,;:=|/\"“'[", k=chance.randint(1, 6))).strip() or "0"

    for _ in range(500):
        only = {name: tuple({key(): 0 for _ in range(chance.randrange(4))}) for name in NAMES}
        assert read_restrictions(spell_restrictions(only), [], held=NAMES) == only


async def test_sheet_sets_a_restriction_and_its_export_imports_back_unchanged(company):
    await bring(company, f'telefone;Restrições\n{PHONE};"Vendedor: 000005; cliente: 1, 2"\n')
    assert await stored(company) == [{**FIVE, "cliente": ("1", "2")}]
    sheet = (await export_people(company.world.store, company.id, for_excel=False)).decode()
    assert sheet.rstrip().endswith('"cliente: 1, 2; vendedor: 000005"')
    assert (await bring(company, sheet)).unchanged == 1


async def test_sheet_without_the_column_lifts_nothing_and_warns_of_its_newcomers(company):
    await company.person(userId=PHONE, only=FIVE)
    outcome = await bring(company, f"telefone;nome;nivel\n{PHONE};Ana;1\n11988881002;Bia;1\n")
    assert await stored(company) == [FIVE, {}]
    assert "its new people are not restricted" in outcome.warnings[-1].english


@pytest.mark.parametrize(
    "sheet",
    [
        f"telefone;restricoes;obs\n{PHONE};vendedor: 5; cliente: 7\n",
        f"telefone;Dados restritos a\n{PHONE};vendedor: 5\n",
    ],
)
async def test_restriction_outside_its_column_stops_the_import(company, sheet):
    outcome = await bring(company, sheet)
    assert "may be a restriction" in outcome.warnings[0].english
    assert await stored(company) == []


async def test_empty_cell_lifts_a_restriction_only_once_that_is_accepted(company):
    await company.person(userId=PHONE, only=FIVE)
    sheet = f"telefone;restricoes\n{PHONE};\n"
    assert (await bring(company, sheet)).needs_acceptance
    assert await stored(company) == [FIVE]
    [change] = (await bring(company, sheet, accept_warnings=True)).changes
    assert (change.columns, await stored(company)) == (("restricoes",), [{}])


async def test_personal_data_holds_the_restriction(world, company):
    await company.person(userId=PHONE, only=FIVE)
    document = await export_data(world.store, await find_subject(world.store, company.id, PHONE))
    assert document["profile"]["only"] == {"vendedor": ["000005"]}
