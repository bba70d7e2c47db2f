"""`guarita chat` and `guarita eval`."""

import asyncio
import json
import re
from pathlib import Path

import pytest
from redis.asyncio import Redis

from channel_bridge.cli.evaluation import read_questions
from shared.documents import DocumentError
from tests.support.commands import guarita
from tests.support.files import open_picture
from tests.support.model_server import call, calls, says
from tests.support.waiting import eventually


async def test_chat_reads_piped_lines_keeps_the_conversation_and_shows_each_call(demo):
    lines = "\ufeffDivida 100 por 4\r\n\nfaturamento\ne ontem?\najuda\nsair\nestoque\n"
    who = "--tenant", "cliente-demo", "--user", "operador-01", "--name", "Carlos"
    result = await guarita("chat", *who, env={"GUARITA_DATA_DIR": str(demo.data_dir)}, stdin=lines)
    assert (result.returncode, result.stderr) == (0, "")
    assert re.findall(r"Ferramenta: (\w+)", result.stdout) == [
        "divisao",
        *["get_billed_orders_count"] * 2,
    ]
    for shown in (
        'Argumentos: {"numero1": 100, "numero2": 4}',
        '"resultado": 25.0',
        "100 ÷ 4 = *25*",
        "Olá, Carlos!",
    ):
        assert shown in result.stdout


async def test_chat_saves_each_file_under_a_name_of_its_own(demo, tmp_path):
    lines = "gráfico da separação\ngráfico\nplanilha\n"
    result = await guarita("chat", "--data-dir", demo.data_dir, "--save-to", tmp_path, stdin=lines)
    saved = [Path(path) for path in re.findall(r"Arquivo salvo: (.+)", result.stdout)]
    assert [path.suffix for path in saved] == [".png", ".png", ".xlsx"]
    assert sorted(saved) == sorted(tmp_path.iterdir())
    assert open_picture(saved[1].read_bytes()).width == 1080


async def test_chat_names_an_unknown_tenant(demo):
    result = await guarita("chat", "--tenant", "cliente-dmo", "--data-dir", demo.data_dir)
    assert result.stderr == "Error: Unknown tenant 'cliente-dmo'. Did you mean 'cliente-demo'?\n"


async def test_starter_set_runs_against_the_demo(demo):
    result = await guarita("eval", "wms", "--min-accuracy", "0.8", "--data-dir", demo.data_dir)
    assert result.returncode == 0, result.stdout
    assert re.search(r"tool and arguments: \d+/60", result.stdout)


async def test_eval_waits_out_the_rate_limit_and_does_not_score_it(new_world, stores, tmp_path):
    variables = await stores.new_variables()
    world = await new_world(variables, person_calls_per_minute=3)
    company = await world.company()
    await company.person(channel="cli", userId="avaliador")
    questions = [{"question": "estoque", "tool": "get_stock_summary"}] * 2
    (tmp_path / "q.json").write_text(json.dumps(questions))
    scoring = asyncio.create_task(
        guarita("eval", tmp_path / "q.json", "--tenant", company.id, env=variables)
    )
    refused = "SELECT FROM audit_log WHERE result = 'RATE_LIMITED'"
    await eventually(lambda: world.rows(refused), seconds=60)
    async with Redis.from_url(variables["REDIS_URL"]) as redis:
        await redis.flushdb()
    result = await scoring
    assert "Waiting" in result.stderr
    assert "tool and arguments: 2/2" in result.stdout


async def test_eval_scores_the_tenants_own_model(new_world, stores, model, tmp_path):
    variables = await stores.new_variables()
    company = await (await new_world(variables)).company(
        orchestration={"mode": "llm-mcp"}, llm=model.settings()
    )
    await company.person(channel="cli", userId="avaliador")
    day = {"initialDate": "2026-03-05", "finalDate": "2026-03-05"}
    questions = [
        {
            "question": "a",
            "tool": "get_billed_orders_count",
            "arguments": {"targetDate": "2026-03-05"},
        },
        {"question": "b", "tool": "get_billed_orders_count", "arguments": {"targetDate": "today"}},
        {"question": "c", "tool": "get_stock_summary", "kind": "stock"},
        {"question": "d"},
        {"question": "e", "tool": "get_stock_summary", "kind": "stock"},
    ]
    (tmp_path / "q.json").write_text(json.dumps(questions))
    model.script(
        *[calls(call("get_billed_orders_count", day)), says("Certo.")] * 3, *[says("Não sei.")] * 2
    )
    result = await guarita(
        "eval", tmp_path / "q.json", "--tenant", company.id, "--min-accuracy", "0.9", env=variables
    )
    assert (result.returncode, re.findall("Missed: (.)", result.stdout)) == (1, ["b", "c", "e"])
    for line in (
        "Right Declined Silently wrong other 3 2 (67%) 0 1 stock 2 0 (0%) 1 1",
        "tool: 3/5 (60%)",
        "tool and arguments: 2/5 (40%)",
        "Tokens: 800 in, 80 out",
    ):
        assert line in " ".join(result.stdout.split())
    # No question sees the one before it. One that calls a tool takes two requests.
    first_questions = [request["messages"][1]["content"] for request in model.requests]
    assert first_questions == ["a", "a", "b", "b", "c", "c", "d", "e"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("- {question: a, tol: b}", "questions[0].tol: unknown key. Did you mean 'tool'?"),
        (
            "- {question: a, tool: b, arguments: {targetDate: ontem}}",
            "questions[0].arguments: write a date",
        ),
        ("[]", "questions: "),
    ],
)
def test_bad_file_names_the_field(tmp_path, text, complaint):
    (tmp_path / "q.yaml").write_text(text)
    with pytest.raises(DocumentError, match=re.escape(complaint)):
        read_questions(tmp_path / "q.yaml")
