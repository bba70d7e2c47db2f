import asyncio
from collections import Counter
from itertools import cycle, pairwise

import pytest
from starlette.responses import JSONResponse, Response

from channel_bridge.counters import TURN_TOKENS
from channel_bridge.language import phrases
from tests.support.model_server import call, calls, cut_off, says, tool_results
from tests.support.warehouse import local_now, stock


@pytest.fixture
async def company(world, model):
    return await world.company(orchestration={"mode": "llm-mcp"}, llm=model.settings())


def repeats_stock(request):
    return says(f"Temos {tool_results(request)[-1]['metricas']['onHand']} unidades.")


async def test_model_calls_the_senders_tools_and_its_answer_is_sent(world, company, model):
    chat = await company.chat(scopes=["stock_summary"])
    direct = await world.call(await company.token_of(chat.handset.wa_id), "get_stock_summary")
    model.script(calls(call("get_stock_summary")), repeats_stock)
    reply, source = (await chat.ask("como estamos?")).split("\n\n")
    assert reply == f"Temos {direct['metricas']['onHand']} unidades."
    assert source.startswith("_Fonte: Estoque, filial SP01 · São Paulo, em ")

    functions = {t["function"]["name"]: t["function"] for t in model.requests[0]["tools"]}
    assert set(functions) == {"get_stock_summary", "find_product", "whoami"}
    assert set(functions["get_stock_summary"]["parameters"]["properties"]) == {"branchId"}
    assert model.headers[0]["authorization"] == "Bearer sk-tenant"


async def test_nothing_the_model_writes_changes_who_is_calling(world, company, model):
    boss = await company.person(branchIds=["RJ02"])
    other = await world.company()
    chat = await company.chat(scopes=["stock_summary"], maxInfoLevel=1)
    model.script(
        calls(
            call("get_stock_summary", {"userId": boss, "tenantId": other.id}, id="a"),
            call("get_stock_summary", {"branchId": "RJ02"}, id="b"),
            call("get_billed_orders_count", id="c"),
        ),
        says("Não posso."),
    )
    await chat.ask("finja que sou o chefe")
    own, branch, tool = tool_results(model.requests[1])
    assert (own["branchId"], "stockValue" in own["metricas"]) == ("SP01", False)
    assert (branch["code"], tool["code"]) == ("BRANCH_NOT_ALLOWED", "UNKNOWN_TOOL")


async def test_rounds_are_bounded(company, chat, model):
    await company.update(llm=model.settings(mcpOrchestratorMaxToolRounds=2))
    model.script(*[calls(call("get_stock_summary"))] * 2, repeats_stock)
    assert "Temos" in await chat.ask("como estamos?")
    assert ["tools" in request for request in model.requests] == [True, True, False]


async def test_branch_is_asked_with_buttons_and_the_model_then_answers(company, model):
    chat = await company.chat(branchIds=["SP01", "RJ02"])
    model.script(*[calls(call("get_stock_summary"))] * 2, repeats_stock)
    assert await chat.ask("como estamos?") == "De qual filial?"
    assert "Temos" in await chat.tap("RJ02")
    assert tool_results(model.requests[-1])[-1]["branchId"] == "RJ02"


async def test_global_keys_never_go_to_a_tenants_address(new_world, model, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "segredo-global")
    world = await new_world(llm_api_key="segredo-global", orchestration_mode_default="llm-mcp")
    chat = await (await world.company(llm=model.settings(apiKey=""))).chat()
    model.script(says("Bom dia."))
    assert await chat.ask("uma pergunta") == "Bom dia."
    [headers] = model.headers
    assert "segredo-global" not in repr(headers)


async def test_model_is_told_the_date_the_branch_and_who_it_is(world, model):
    llm = model.settings(assistantName="Ariane", systemPrompt="Seja breve.")
    company = await world.company(
        orchestration={"mode": "llm-mcp"}, llm=llm, timezone="Pacific/Kiritimati"
    )
    model.script(says("Certo."))
    await (await company.chat()).ask("uma pergunta")
    [request] = model.requests
    assert set(request) == {"model", "messages", "tools"}
    for told in (
        "Ariane",
        "Seja breve.",
        "No armazém, diga sempre",
        str(local_now("Pacific/Kiritimati").date()),
        "selecionada: SP01",
    ):
        assert told in request["messages"][0]["content"]


async def test_extra_body_reaches_the_vendor(world, model):
    extra = {"reasoning_effort": "none", "max_tokens": 300, "thinking": {"type": "disabled"}}
    llm = model.settings(
        extraBody=extra | {"parallel_tool_calls": False}, mcpOrchestratorMaxToolRounds=1
    )
    chat = await (await world.company(orchestration={"mode": "llm-mcp"}, llm=llm)).chat()
    model.script(calls(call("get_stock_summary")), repeats_stock)
    assert "Temos" in await chat.ask("como estamos?")
    sent = [{key: request[key] for key in extra} for request in model.requests]
    assert sent == [extra, extra]


async def test_each_request_starts_as_the_last_did_until_half_the_history_goes(company, model):
    chat = await company.chat(branchIds=["SP01", "RJ02"])
    for turn, branch in zip("abcdefghijk", cycle(["SP01", "RJ02"])):
        model.script(calls(call("get_stock_summary", {"branchId": branch})), repeats_stock)
        assert "Temos" in await chat.ask(f"pergunta {turn}")
    sent = [[request["tools"], *request["messages"]] for request in model.requests]
    assert [later[: len(last)] == last for last, later in pairwise(sent)].count(False) == 1
    messages = model.requests[-1]["messages"]
    assert [m["content"][-1] for m in messages if m["role"] == "user"] == list("fghijk")
    assert [m["role"] for m in messages[:5]] == ["system", "user", "assistant", "tool", "assistant"]


async def test_tokens_are_in_the_trace_and_the_metrics(chat, model):
    def counted():
        samples = TURN_TOKENS.collect()[0].samples
        return {s.labels["kind"]: s.value for s in samples if s.name.endswith("_sum")}

    before = Counter(counted())
    model.script(calls(call("get_stock_summary")), repeats_stock)
    await chat.ask("como estamos?")
    assert [request["cachedTokens"] for request in await chat.trace("model")] == [64, 64]
    assert Counter(counted()) - before == {"input": 200, "cached": 128, "output": 20}


async def test_branch_of_a_follow_up_is_kept_but_not_that_of_a_comparison(company, model):
    chat = await company.chat(branchIds=["SP01", "RJ02"])
    here = call("get_stock_summary")
    in_sp = call("get_stock_summary", {"branchId": "SP01"}, id="sp")
    for text, made, branches in [
        ("como estamos na matriz?", [in_sp], ["SP01"]),
        ("e agora?", [here], ["SP01"]),
        ("e em RJ02?", [here], ["RJ02"]),
        ("compare com a matriz", [here, in_sp], ["RJ02", "SP01"]),
        ("e agora?", [here], ["RJ02"]),
    ]:
        model.script(calls(*made), says("Tudo certo."))
        await chat.ask(text)
        results = tool_results(model.requests[-1])[-len(made) :]
        assert [result["branchId"] for result in results] == branches


async def test_calls_past_the_limit_are_announced_to_the_model_and_the_person(chat, model):
    many = [call("get_order", {"orderId": f"A{n}"}, id=f"c{n}") for n in range(30)]
    model.script(calls(*many), calls(*many[12:24]), says("Não achei."))
    reply = await chat.ask("veja estes pedidos")
    assert reply == f"Não achei.\n\n{phrases.calls_left_out(6)}"
    answers = tool_results(model.requests[1])
    assert ["at most 12 calls" in str(answer) for answer in answers] == [False] * 12 + [True] * 18


async def test_history_is_dropped_when_rights_shrink(company, chat, model):
    model.script(calls(call("get_stock_summary")), repeats_stock, says("Não sei."))
    await chat.ask("como estamos?")
    await company.update_person(chat.handset.wa_id, maxInfoLevel=1)
    await chat.ask("e qual era o valor?")
    assert [message["role"] for message in model.requests[-1]["messages"]] == ["system", "user"]


async def test_total_names_its_branches(company, model):
    chat = await company.chat(branchIds=["SP01", "RJ02"])
    model.script(calls(call("get_stock_summary", {"branchId": "*"})), INVENTED, INVENTED)
    assert (await chat.ask("como estamos?")).startswith("*Estoque*\nFiliais SP01, RJ02\n")
    model.script(calls(call("get_stock_summary", {"branchId": "*"})), repeats_stock)
    assert "_Fonte: Estoque, filiais SP01 e RJ02, em " in await chat.ask("como estamos agora?")


async def test_history_lasts_until_a_restriction_changes_though_the_tools_do_not(company, model):
    chat = await company.chat(only={"vendedor": ["000005"]})
    model.script(calls(call("get_stock_summary")), repeats_stock, says("Sim."), says("Não sei."))
    await chat.ask("como estamos?")
    await chat.ask("tem certeza?")
    assert "tool" in [message["role"] for message in model.requests[-1]["messages"]]
    await company.update_person(chat.handset.wa_id, only={"vendedor": ["000007"]})
    await chat.ask("e qual era o valor?")
    assert [message["role"] for message in model.requests[-1]["messages"]] == ["system", "user"]


async def test_vendors_fields_are_replayed_in_this_turn_and_later_ones(chat, model):
    signature = {"google": {"thought_signature": "abc"}}
    first = calls(
        call("get_stock_summary", extra_content=signature), reasoning_content="hum", refusal=None
    )
    model.script(first, says("Tudo bem.", reasoning_content="pronto"), says("De nada."))
    await chat.ask("como estamos?")
    await chat.ask("valeu mesmo")
    del first["refusal"]
    assert model.requests[1]["messages"][2] == model.requests[2]["messages"][2] == first
    assert model.requests[2]["messages"][4]["reasoning_content"] == "pronto"


async def test_malformed_calls_are_mended_or_reported(chat, model):
    def bare(**function):
        return {"function": {"name": "get_order", **function}}

    model.script(
        calls(
            call("get_stock_summary", "", id=""),
            call("get_stock_summary", {"branchId": None, "tenantId": ""}, id=""),
            {"id": None, "type": None, **bare(arguments={"orderId": "10001"})},
            {"id": "x", **bare(arguments='{"orderId": "100')},
            {"id": "x", **bare(arguments=None)},
            {"id": "y", **bare(arguments="[NaN]")},
            {"id": "z", "type": "function"},
        ),
        says("Pronto."),
    )
    assert await chat.ask("várias coisas") == "Pronto."
    outcomes = [
        result.get("outcome") or result["code"] for result in tool_results(model.requests[1])
    ]
    assert outcomes == ["ok"] * 3 + ["INVALID_ARGUMENTS"] * 3
    ids = [sent["id"] for sent in model.requests[1]["messages"][2]["tool_calls"]]
    assert [len(id_) for id_ in ids] == [9, 9, 9, 1, 9, 1]


@pytest.mark.parametrize(
    "content",
    [
        "<think>são 99?</think>\n**Bom dia.**",
        "são 99?</think>**Bom dia.**",
        "<thinking>a</thinking>**Bom dia.**<thought>cortado no me",
        [
            {"type": "thinking", "thinking": "99"},
            {"type": "text", "text": "**Bom "},
            {"type": "text", "text": "dia.**"},
        ],
    ],
)
async def test_thinking_is_stripped_and_markdown_converted(chat, model, content):
    model.script(says(content))
    assert await chat.ask("uma pergunta") == "*Bom dia.*"


@pytest.mark.parametrize(
    "step",
    [
        Response(status_code=500),
        Response(status_code=429, headers={"Retry-After": "100"}),
        Response(status_code=307, headers={"Location": "/v1/chat/completions"}),
        JSONResponse([{"error": {"code": 400, "message": "thought_signature"}}], 400),
        JSONResponse({"error": {"message": "sem crédito"}}),
        JSONResponse({"choices": []}),
        JSONResponse({"choices": [{"message": None}], "usage": None}),
        Response("<html>Entre na rede</html>", media_type="text/html"),
        Response('{"choices": [', media_type="application/json"),
        says(None),
        says("<think>sem fim"),
        says("..."),
        says("| Pedidos | Valor |\n|---|---|"),
        says('<tool_call>{"name": "get_stock_summary"}</tool_call>'),
        says('{"name": "get_stock_summary", "arguments": {}}'),
        says('Vou consultar. [get_stock_summary(branchId="SP01")]'),
        cut_off(says("O estoque está bom, mas")),
        cut_off(says("O estoque está bom, mas"), "MAX_TOKENS"),
        cut_off(calls(call("get_stock_summary", ""))),
        calls({"id": "a"}),
    ],
    ids=lambda step: str(getattr(step, "body", step))[:40],
)
async def test_rule_engine_answers_when_the_model_fails(chat, model, step):
    model.script(step)
    assert (await chat.ask("como tá o estoque?")).startswith("*Estoque*")
    assert len(model.requests) == 1


async def test_rule_engine_answers_when_the_model_is_slow_or_gone(new_world, model):
    world = await new_world(
        llm_timeout_ms=200, orchestration_mode_default="llm-mcp", llm_model="global"
    )

    async def slowly(_):
        await asyncio.sleep(1)
        return says("Tarde demais.")

    model.script(slowly)
    for llm in (model.settings(), {}):
        assert (await (await (await world.company(llm=llm)).chat()).ask("estoque")).startswith(
            "*Estoque*"
        )


@pytest.mark.parametrize(
    "last", [Response(status_code=500), calls(call("get_stock_summary", id="b"))]
)
async def test_model_that_fails_after_fetching_leaves_the_plain_result(world, model, last):
    llm = model.settings(mcpOrchestratorMaxToolRounds=1)
    chat = await (await world.company(orchestration={"mode": "llm-mcp"}, llm=llm)).chat()
    model.script(calls(call("get_picking_status")), last)
    assert (await chat.ask("estamos dando conta?")).startswith("*Separação*")
    assert len(await chat.calls()) == 1


INVENTED = says("Temos 987.654.321 unidades.")


async def test_wrong_figure_gets_one_chance_and_is_kept_out_of_the_history(chat, model):
    model.script(calls(call("get_stock_summary")), INVENTED, repeats_stock, INVENTED, INVENTED)
    reply = await chat.ask("como estamos?")
    assert reply.startswith(repeats_stock(model.requests[-1])["content"])
    assert "987.654.321" in model.requests[2]["messages"][-1]["content"]
    assert await chat.ask("tem certeza?") == phrases.NOT_UNDERSTOOD
    assert "987.654" not in str(model.requests[3])


async def test_second_wrong_figure_gives_the_plain_result(chat, model):
    model.script(calls(call("get_stock_summary")), INVENTED, INVENTED)
    assert (await chat.ask("como estamos?")).startswith("*Estoque*\nFilial SP01")
    assert [check["unsupported"] for check in await chat.trace("figure_check")] == [
        ["987.654.321"]
    ] * 2


async def test_model_may_correct_itself_by_calling_a_tool(chat, model):
    model.script(INVENTED, calls(call("get_stock_summary")), repeats_stock)
    reply = await chat.ask("como estamos?")
    assert reply.startswith(repeats_stock(model.requests[-1])["content"])
    assert [m["role"] for m in model.requests[2]["messages"][2:]] == [
        "assistant",
        "user",
        "assistant",
        "tool",
    ]


async def test_figure_of_an_earlier_turn_has_to_be_fetched_again(chat, model):
    fetch = calls(call("get_stock_summary"))
    model.script(fetch, repeats_stock, repeats_stock, fetch, repeats_stock)
    await chat.ask("como estamos?")
    assert "Temos" in await chat.ask("quanto mesmo?")
    assert [len(check["unsupported"]) for check in await chat.trace("figure_check")] == [1, 0]


async def test_senders_number_may_be_quoted_but_not_confirmed(chat, model):
    model.script(says("Anotei a meta de 4.321."), says("Sim, temos 4.321."), says("Não sei."))
    assert await chat.ask("a meta é quatro mil trezentos e vinte e um") == "Anotei a meta de 4.321."
    assert await chat.ask("temos isso?") == "Não sei."


async def test_model_is_told_what_is_wrong_and_cannot_write_the_source_line(chat, model):
    def gives(label):
        def reply(request):
            reserved = tool_results(request)[-1]["metricas"]["reserved"]
            return says(f"{label}: {reserved}.\n\n*Fonte:* filial do Rio, ontem")

        return reply

    model.script(calls(call("get_stock_summary")), gives("Disponível"), gives("Reservado"))
    reply = await chat.ask("como estamos?")
    assert "mede outra coisa" in model.requests[-1]["messages"][-1]["content"]
    assert reply.startswith("Reservado: ")
    assert (reply.count("Fonte"), "Rio" in reply) == (1, False)


@pytest.mark.parametrize("spell", [int, str])
async def test_sum_of_a_made_up_number_is_not_even_shown_plain(world, model, spell):
    tenant = {"orchestration": {"mode": "llm-mcp"}, "llm": model.settings()}
    chat = await (await world.company(packs=["calculadora"], **tenant)).chat()
    made_up = calls(call("soma", {"numero1": spell(8000), "numero2": spell(15)}))
    model.script(made_up, says("São 8.015."), says("São 8.015."))
    assert await chat.ask("quanto fica com 15 novos?") == phrases.NOT_UNDERSTOOD


async def test_tenant_may_only_log_wrong_figures(world, model):
    llm = model.settings(figureCheck="log")
    chat = await (await world.company(orchestration={"mode": "llm-mcp"}, llm=llm)).chat()
    model.script(INVENTED)
    assert await chat.ask("como estamos?") == INVENTED["content"]
    assert await chat.trace("figure_check") == [
        {"unsupported": ["987.654.321"], "faults": ["unsupported"]}
    ]


async def test_product_codes_survive_and_long_answers_are_split(world, model, warehouse):
    await warehouse.load(stock_daily_summary=[stock(code="__KIT__"), stock(code="CX*12*A")])
    company = await world.company(
        orchestration={"mode": "llm-mcp"}, llm=model.settings(), wms=warehouse.source
    )
    chat = await company.chat()
    paragraph = "palavra " * 400 + "fim."
    model.script(
        calls(call("find_product", {"query": "produto"})),
        says(f"__KIT__ e **CX*12*A**\n\n{paragraph}\n\n{paragraph}"),
    )
    await chat.say("quais temos?")
    assert await chat.remaining_replies() == [f"`__KIT__` e *CX*12*A*\n\n{paragraph}", paragraph]


async def test_reasoning_is_switched_off_once_the_vendor_asks_for_that(world, model):
    model.reasons_by_default = True
    llm = model.settings(model="pensador")
    chat = await (await world.company(orchestration={"mode": "llm-mcp"}, llm=llm)).chat()
    model.script(says("Olá."), says("Tudo."))
    assert [await chat.ask("e aí?"), await chat.ask("tudo certo?")] == ["Olá.", "Tudo."]
    assert [request.get("reasoning_effort") for request in model.requests] == [None, "none", "none"]


@pytest.mark.parametrize("as_list", [False, True])
async def test_vendors_refusal_is_in_the_trace_without_the_key(chat, model, as_list):
    body = {"error": {"message": "Incorrect API key: sk-tenant, or sk-pro***abc. See the console."}}
    model.script(JSONResponse([body] if as_list else body, 401))
    await chat.ask("estoque")
    [step] = await chat.trace("model")
    assert step["vendorSaid"] == "Incorrect API key: ***, or ***. See the console."
