"""Seeded random calls. FUZZ_ROUNDS and FUZZ_SEED make more of them, or others."""

import os
from contextlib import AsyncExitStack
from random import Random

import pytest

from tests.support.edge import agent
from tests.support.random_questions import (
    BRANCHES,
    GRAINS,
    Rights,
    expected_answer,
    random_call,
    random_orders,
)
from tests.support.warehouse import SAMPLE, local_now

SEED = os.environ.get("FUZZ_SEED", "1")
CALLS = 20 * int(os.environ.get("FUZZ_ROUNDS", "1"))


def near(figure):
    return None if figure is None else pytest.approx(float(figure), abs=0.006)


def check(result, call, expected):
    measures = call["measures"]
    assert result["metricas"] == {name: near(expected.total[name]) for name in measures}
    if "compare" in call:
        before = {name: near(expected.previous_total[name]) for name in measures}
        assert result["previous"]["metricas"] == before
    if not call["by"]:
        return
    assert result["groups"] == len(expected.groups)
    keys = [tuple(row[name] for name in call["by"]) for row in result["rows"]]
    assert (
        len(set(keys)) == len(keys) == len(list(expected.groups)[call["offset"] :][: call["limit"]])
    )
    for key, row in zip(keys, result["rows"], strict=True):
        now, before = expected.groups[key]
        for name in measures:
            assert row[name] == near(now[name])
            if "compare" in call and row.get("diaPrevious", True):
                assert row[f"{name}Previous"] == near(before[name])
    check_order(result, call, expected)
    if "valor" in result.get("others", ()):
        left = [now["valor"] for key, (now, _) in expected.groups.items() if key not in keys]
        assert result["others"]["valor"] == near(None if None in left else sum(left))


def check_order(result, call, expected):
    grain = next((name for name in call["by"] if name in GRAINS), None)
    field = call.get("orderBy") or grain or call["measures"][0]
    if field == grain:
        ordered = sorted(key[call["by"].index(grain)] for key in expected.groups)
    else:
        figures = [now[field] for now, _ in expected.groups.values()]
        known = [each for each in figures if each is not None]
        known.sort(reverse=call.get("direction") != "asc")
        ordered = [*map(near, known), *[None] * (len(figures) - len(known))]
    assert [row[field] for row in result["rows"]] == ordered[call["offset"] :][: call["limit"]]


async def compare_with_python(company, random, read_rows):
    for level in (2, 2, 1):
        rights = Rights.random(random, level=level)
        async with company.world.mcp(await company.person_token(**rights.person)) as client:
            for _ in range(CALLS // 2):
                rows = read_rows()
                call = random_call(random, rights, rows)
                result = (await client.call_tool("everything", call)).structured_content
                if rows is not read_rows():
                    continue  # The hour turned, and the mock's rows with it.
                assert "metricas" in result, (call, result)
                other = result.get("previous", {}).get("period")
                try:
                    check(result, call, expected_answer(call, rights, rows, other))
                except AssertionError as error:
                    error.add_note(f"{rights}\n{call}\n{result}")
                    raise


@pytest.mark.parametrize("through_an_agent", [False, True])
async def test_postgres_agrees_with_plain_python(
    world, warehouse, dataset_folder, through_an_agent
):
    random = Random(f"{SEED} {through_an_agent}")
    rows = random_orders(random)
    await warehouse.load(orders=rows)
    company = await world.company(wms=warehouse.source)
    async with AsyncExitStack() as stack:
        if through_an_agent:
            settings = {"postgres_url": warehouse.url, "tool_definitions_dir": dataset_folder}
            await stack.enter_async_context(agent(company, **settings))
        await compare_with_python(company, random, lambda: rows)


async def test_oracle_agrees_with_plain_python(world, oracle):
    random = Random(f"{SEED} oracle")
    rows = random_orders(random)
    await oracle.load({"orders": rows})
    await compare_with_python(await world.company(wms=oracle.source), random, lambda: rows)


@pytest.mark.parametrize("through_an_agent", [False, True])
async def test_other_engines_agree_with_plain_python(
    world, engine, dataset_folder, through_an_agent
):
    random = Random(f"{SEED} {engine.dialect} {through_an_agent}")
    rows = random_orders(random)
    await engine.load(orders=rows)
    company = await world.company(wms=engine.source)
    async with AsyncExitStack() as stack:
        if through_an_agent:
            running = agent(company, tool_definitions_dir=dataset_folder, **engine.agent_settings)
            await stack.enter_async_context(running)
        await compare_with_python(company, random, lambda: rows)


async def test_mock_agrees_with_plain_python(world):
    company = await world.company()
    by_hour = {}

    def read_rows():
        hour = local_now().replace(minute=0, second=0)
        if hour not in by_hour:
            tables = [SAMPLE.generate(company.id, branch, hour) for branch in BRANCHES]
            by_hour[hour] = [row for each in tables for row in each["orders"]]
        return by_hour[hour]

    await compare_with_python(company, Random(f"{SEED} mock"), read_rows)


@pytest.mark.parametrize("level", [1, 2])
async def test_what_a_caller_may_not_see_changes_none_of_their_answers(world, warehouse, level):
    random = Random(f"{SEED} hidden {level}")
    rights = Rights(["SP01", "RJ02"], level, sellers=list("02468"))
    rows = random_orders(random)
    seen = [row for row in rows if rights.shows(row)]
    strangers = [
        row | {"customer": random.choice([row["customer"], "Casa Secreta", "Casa Azul Norte"])}
        for row in random_orders(random, first_id=1000)
        if not rights.shows(row)
    ]
    if level == 1:
        seen = [row | {"amount": random.choice([None, 1, 9999])} for row in seen]

    calls = [random_call(random, rights, rows) for _ in range(CALLS)]
    for text in ["casa", "Casa Secreta", "secreto", "azul", "norte", "1", "3"]:
        calls += [{"lookup": {"field": field, "text": text}} for field in ("cliente", "vendedor")]
        calls.append({"branchId": "*", "filters": [{"field": "cliente", "values": [text]}]})
    calls += [{"lookup": {"field": "cliente"}}, {"lookup": {"field": "vendedor"}}]

    company = await world.company(wms=warehouse.source)
    answers = []
    async with world.mcp(await company.person_token(**rights.person)) as client:
        for orders in (rows, seen + strangers):
            await warehouse.load(orders=orders)
            results = [await client.call_tool("everything", call) for call in calls]
            assert not any(result.is_error for result in results)
            answers.append([r.structured_content | {"traceId": 0, "asOf": 0} for r in results])
    assert answers[0] == answers[1]
