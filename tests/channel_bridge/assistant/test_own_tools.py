"""An operator's own tools in the chat, whatever their fields are named."""

import asyncio

import pytest
from starlette.responses import JSONResponse

from channel_bridge.language import phrases
from tests.support.api import open_api
from tests.support.definitions import Definitions
from tests.support.model_server import call, calls, says, tool_results
from tests.support.world import in_own_task, open_world

# Each has a name that the envelope also uses, and most have another type than it has there.
FIELDS = {
    "outcome": "aprovado",
    "next": 41,
    "traceId": 42,
    "markdown": 43,
    "confirmationId": 44,
    "terms": 45,
    "message": 46,
    "labels": 47,
    "units": 48,
    "rows": 49,
    "metricas": 51,
    "code": 52,
    "period": 53,
    "asOf": 54,
    "branchId": 55,
    "truncated": 56,
}
EVERY_FIELD = "; ".join(f"{{{name}}}" for name in FIELDS)
EVERY_VALUE = "; ".join(map(str, FIELDS.values()))
READ = {
    "name": "ficha",
    "title": "Ficha",
    "description": "Lê a ficha.",
    "scope": "erp",
    "inputSchema": {"type": "object", "properties": {"id": {"type": "integer"}}},
    "http": {"source": "erp", "path": "/ficha"},
    "outputSchema": {"properties": {name: {"type": ["string", "integer"]} for name in FIELDS}},
    "chat": {"keywords": ["ficha"], "reply": EVERY_FIELD},
}
WRITE = READ | {
    "name": "reservar",
    "annotations": {"readOnlyHint": False},
    "http": {"source": "erp", "method": "POST", "path": "/reservas"},
    "confirm": "Reservar o quarto?",
    "chat": {
        "keywords": ["reserva"],
        "reply": EVERY_FIELD,
        "vocabulary": {"besideYes": ["hospedar"]},
    },
}
UNCONFIRMED = WRITE | {"name": "anotar", "confirm": None, "chat": {}}
LABELLED = READ | {
    "name": "extrato",
    "title": "Extrato",
    "outputSchema": {
        "properties": {
            "message": {"type": "string"},
            "labels": {"type": "string"},
            "units": {"type": "integer"},
            "next": {"type": "array", "items": {"properties": {"period": {"type": "string"}}}},
        }
    },
    "labels": {"message": "Recado", "labels": "Etiquetas", "units": "Diárias"},
    "units": {"units": "un"},
    "chat": {"keywords": ["extrato"], "row": ["Em {period}"]},
}
NAMED = {"properties": {"nome": {}}}
LINES = {"items": {"properties": {"produto": NAMED, "valor": {}}}}
UNLABELLED = READ | {
    "name": "carga",
    "title": "Carga",
    "outputSchema": {
        "properties": {
            **{name: {} for name in ("id", "total", "saida", "paga", "lacres")},
            "cliente": NAMED,
            "motorista": NAMED,
            "itens": LINES,
            "avarias": LINES,
        }
    },
    "units": {"total": "BRL", "valor": "BRL", "saida": "date"},
    "chat": {"keywords": ["carga"]},
}
NESTED = UNLABELLED | {
    "name": "romaneio",
    "labels": {"total": "Total", "nome": "Nome", "cliente": "Cliente", "itens": "Itens"},
    "chat": {"keywords": ["romaneio"], "row": ["{nome}", "{valor}"]},
}


@pytest.fixture(scope="module")
async def world(stores, tmp_path_factory):
    definitions = Definitions(tmp_path_factory.mktemp("own") / "tools")
    for tool in (READ, WRITE, UNCONFIRMED, LABELLED, UNLABELLED, NESTED):
        definitions.write(f"{tool['name']}.yaml", tool)
    variables = await stores.new_variables()
    opening = open_world(variables, tool_definitions_dir=definitions.folder)
    async with in_own_task(opening) as opened:
        yield opened


@pytest.fixture
async def api():
    async with in_own_task(open_api()) as server:
        yield server


async def open_chat(world, api, answer, **tenant):
    api.script.append(JSONResponse(answer))
    company = await world.company(sources={"erp": api.source()}, **tenant)
    return await company.chat(scopes=["erp"])


async def test_reply_shows_fields_named_like_the_envelopes(world, api):
    chat = await open_chat(world, api, FIELDS)
    assert await chat.ask("ficha") == EVERY_VALUE


async def test_write_with_such_fields_is_confirmed_and_made_once(world, api):
    chat = await open_chat(world, api, FIELDS)
    assert await chat.ask("reserva") == "Reservar o quarto?"
    assert await chat.tap("Confirmar") == EVERY_VALUE
    assert [request.method for request in api.requests] == ["POST"]


async def test_such_fields_get_their_labels_units_and_rows(world, api):
    rows = [{"period": "março"}, {"period": "abril"}]
    chat = await open_chat(world, api, {"message": "Oi", "labels": "vip", "units": 3, "next": rows})
    assert await chat.ask("extrato") == (
        "*Extrato*\n\nRecado: Oi\nEtiquetas: vip\nDiárias: 3 un\n\n• Em março\n• Em abril"
    )


async def test_result_with_no_labels_shows_every_field_in_its_format(world, api):
    answer = {"id": "c1", "total": "1234.50", "saida": "2026-03-05", "paga": False}
    answer |= {"lacres": ["A", "B"], "cliente": {"nome": "Ana"}, "motorista": {"nome": "Rui"}}
    chat = await open_chat(world, api, answer)
    assert (await chat.ask("carga")).splitlines()[2:] == [
        *("id: c1", "total: R$ 1.234,50", "saida: 05/03/2026", "paga: não", "lacres: A; B"),
        *("nome (cliente): Ana", "nome (motorista): Rui"),
    ]


async def test_objects_and_every_list_are_shown_by_their_labels(world, api):
    lines = [
        {"produto": {"nome": "Cal"}, "valor": 10},
        {"produto": {"nome": "Areia"}, "valor": 2.5},
    ]
    answer = {"id": "c1", "total": 12.5, "cliente": {"nome": "Ana"}}
    chat = await open_chat(world, api, answer | {"itens": lines, "avarias": lines[:1]})
    assert await chat.ask("romaneio") == (
        "*Carga*\n\nTotal: R$ 12,50\nNome (Cliente): Ana\n\n"
        "Itens:\n• Cal · R$ 10,00\n• Areia · R$ 2,50\n\navarias:\n• Nome: Cal · valor: R$ 10,00"
    )


async def test_envelopes_labels_do_not_stand_in_for_a_missing_field(world, api):
    chat = await open_chat(world, api, {"message": "Oi"})
    assert await chat.ask("extrato") == "*Extrato*\n\nRecado: Oi"


async def test_model_sees_such_fields_and_may_quote_their_figures(world, api, model):
    tenant = {"orchestration": {"mode": "llm-mcp"}, "llm": model.settings()}
    chat = await open_chat(world, api, FIELDS, **tenant)
    model.script(calls(call("ficha")), says(f"Veja: {EVERY_VALUE}."))
    assert await chat.ask("como está?") == f"Veja: {EVERY_VALUE}.\n\n_Fonte: Ficha._"
    [seen] = tool_results(model.requests[1])
    displaced = seen.pop("ownFields")
    assert seen.pop("outcome") == "ok"
    assert seen | displaced == FIELDS


async def test_yes_may_come_with_the_tools_own_words_and_no_other_packs(world, api):
    chat = await open_chat(world, api, FIELDS)
    await chat.ask("reserva")
    assert (await chat.ask("sim, pode contratar")).startswith(phrases.CONFIRM_AGAIN)
    assert await chat.ask("sim, pode hospedar") == EVERY_VALUE


async def call_three_in_one_round(world, api, model, tool):
    company = await world.company(
        sources={"erp": api.source()}, orchestration={"mode": "llm-mcp"}, llm=model.settings()
    )
    chat = await company.chat(scopes=["erp"])
    model.script(calls(*(call(tool, {"id": n}, id=f"c{n}") for n in range(3))), says("Feito."))
    await chat.ask("faça os três")
    return [result.get("outcome") for result in tool_results(model.requests[1])]


async def test_read_only_calls_of_a_round_run_together(world, api, model):
    all_three = asyncio.Barrier(3)

    async def wait_for_the_others(response):
        await asyncio.wait_for(all_three.wait(), timeout=10)
        return response

    api.script.extend([wait_for_the_others] * 3)
    assert await call_three_in_one_round(world, api, model, "ficha") == ["ok"] * 3


async def test_writing_calls_of_a_round_run_one_after_another(world, api, model):
    events = []

    async def answer_slowly(response):
        events.append("asked")
        await asyncio.sleep(0.1)
        events.append("answered")
        return response

    api.script.extend([answer_slowly] * 3)
    assert await call_three_in_one_round(world, api, model, "anotar") == ["ok"] * 3
    assert events == ["asked", "answered"] * 3
