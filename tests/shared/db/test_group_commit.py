import asyncio

from shared.db.group_commit import GroupCommit


async def test_failure_reaches_its_own_batch_and_a_caller_who_leaves_stops_nobody():
    batches, began, may_end = [], asyncio.Event(), asyncio.Event()

    async def write(items):
        batches.append(items)
        began.set()
        await may_end.wait()
        if "bad" in items:
            raise ValueError

    commit = GroupCommit(write)
    first = [asyncio.create_task(commit.submit(item)) for item in ("a", "bad")]
    await began.wait()
    second = [asyncio.create_task(commit.submit(item)) for item in ("gone", "b")]
    await asyncio.sleep(0)
    second[0].cancel()
    may_end.set()
    outcomes = await asyncio.gather(*first, *second, return_exceptions=True)
    assert list(map(type, outcomes)) == [ValueError, ValueError, asyncio.CancelledError, type(None)]
    await commit.submit("c")
    assert batches == [["a", "bad"], ["gone", "b"], ["c"]]
