import asyncio
import secrets

from mcp_server.rate_limits import RateLimits, open_rate_limits


async def test_replicas_share_one_allowance_and_need_no_session(new_world, stores):
    variables = await stores.new_variables()
    one, two = [await new_world(variables, person_calls_per_minute=2, worker=False) for _ in "12"]
    token = await (await one.company()).person_token()
    answers = [
        await world.rpc(token, "tools/call", {"name": "whoami"}) for world in (one, two, one)
    ]
    assert not any("mcp-session-id" in answer.headers for answer in answers)
    results = [answer.json()["result"]["structuredContent"] for answer in answers]
    assert [result.get("code") for result in results] == [None, None, "RATE_LIMITED"]
    assert 1 <= results[2]["retryAfterSeconds"] <= 60


async def test_without_redis_a_process_counts_alone():
    limits = RateLimits()
    assert [bool(await limits.take("key", 1, 900)) for _ in range(2)] == [False, True]
    await limits.reset("key", 1, 900)
    assert await limits.take("key", 1, 900) == 0


async def test_calls_that_share_a_round_trip_are_counted_exactly(stores):
    url = await stores.new_redis_url()
    keys = [f"{secrets.token_hex(4)}/1/2" for _ in "ab"]
    async with open_rate_limits(url) as one, open_rate_limits(url) as two:
        takes = [limits.take(key, 7, 900) for key in keys for limits in (one, two) * 10]
        waits = await asyncio.gather(*takes)
        assert [waits[:20].count(0), waits[20:].count(0)] == [7, 7]
        assert all(890 < wait <= 900 for wait in waits if wait)
        await one.reset(keys[0], 7, 900)
        assert [bool(await two.take(key, 7, 900)) for key in keys] == [False, True]
