from mcp_server.rate_limits import RateLimits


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
