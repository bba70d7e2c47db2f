from datetime import date

import pytest
import yaml

from mcp_server.manage.changes import writing
from mcp_server.manage.learning.eval_cases import eval_case
from mcp_server.manage.learning.teaching import WordRefusedError, teach
from shared.db.history.steps import parse_step

WEDNESDAY = date(2026, 4, 15)


def expected_of(question, **sent):
    call = parse_step("tool", 1, {"tool": "sales", "arguments": sent})
    case = eval_case([question], "sales", [call], branches={"RJ02": "Rio"}, today=WEDNESDAY)
    return yaml.safe_load(case)[0].get("arguments", {})


@pytest.mark.parametrize(
    ("question", "first", "last", "expected"),
    [
        ("vendas do mês passado", "2026-03-01", "2026-03-31", ["last_month", "month-1"]),
        ("desse mês", "2026-04-01", "2026-04-15", ["month", "today"]),
        ("semana passada", "2026-04-06", "2026-04-12", ["monday-7", "monday-1"]),
        ("últimos 7 dias", "2026-04-09", "2026-04-15", ["today-6", "today"]),
        ("últimos dez dias", "2026-04-06", "2026-04-15", ["today-9", "today"]),
        ("top dez de ontem", "2026-04-14", "2026-04-14", ["today-1", "today-1"]),
        ("ontem, sem os cancelados", "2026-04-14", "2026-04-14", ["today-1", "today-1"]),
        ("vendas da sem passada", "2026-04-06", "2026-04-12", ["monday-7", "monday-1"]),
        ("vendas de dez", "2025-12-01", "2025-12-31", ["2025-12-01", "2025-12-31"]),
        ("em março", "2026-03-01", "2026-03-31", ["2026-03-01", "2026-03-31"]),
        ("de 1/4 a 5/4", "2026-04-01", "2026-04-05", ["2026-04-01", "2026-04-05"]),
    ],
)
def test_case_keeps_a_period_as_relative_as_it_was_said(question, first, last, expected):
    assert list(expected_of(question, initialDate=first, finalDate=last).values()) == expected


def test_case_expects_a_branch_only_if_the_message_names_it():
    assert expected_of("vendas do Rio", branchId="RJ02") == {"branchId": "RJ02"}
    assert expected_of("vendas", branchId="RJ02") == {}


async def test_word_past_the_tenants_limit_is_refused(world, company):
    async with writing(world.store) as connection:
        await teach(connection, company.id, "xará", "-", by="operadora", max_words=1)
        with pytest.raises(WordRefusedError, match="limite de 1"):
            await teach(connection, company.id, "chefia", "-", by="operadora", max_words=1)
