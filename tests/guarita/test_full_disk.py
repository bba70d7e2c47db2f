import asyncio
import json
import os
import signal

import httpx2
import psycopg
import pytest

from tests.guarita.test_up import FILE, tenant_name
from tests.support.commands import guarita, running_stack
from tests.support.disks import filled, small_disk
from tests.support.stores import run_sql
from tests.support.waiting import eventually


@pytest.mark.slow
async def test_stack_outlives_a_full_disk_and_recovers(folder):
    (folder / "file.json").write_text(json.dumps(FILE))
    with small_disk(folder / "data", mebibytes=128) as disk:
        async with running_stack(folder, "up") as up, httpx2.AsyncClient(timeout=30) as http:
            await guarita("apply", folder / "file.json", env={"GUARITA_DATA_DIR": str(disk)})
            before = up.stack

            async def answers(status):
                return (await http.get(f"{before['url']}/ready")).status_code == status

            with filled(disk):
                await eventually(lambda: answers(503))
                await up.wait_for('"disk_full"')
                # It cannot start again without room, and neither can `stack.json` be written.
                os.kill(before["pids"]["postgres"], signal.SIGKILL)
                await up.wait_for("supervision_failed")
            await eventually(lambda: answers(200), seconds=60)
            await eventually(lambda: up.stack["pids"]["postgres"] != before["pids"]["postgres"])
            assert await tenant_name(up.stack) == "Real"
            await up.wait_for("disk_has_room")


async def test_process_is_not_ready_while_a_database_elsewhere_has_no_room(
    new_world, stores, folder
):
    variables = await stores.new_variables()
    url = variables["DATABASE_URL"]
    with small_disk(folder / "disk", mebibytes=4) as disk:
        [(data,)] = await run_sql(url, "SHOW data_directory")
        owner = await asyncio.to_thread(os.stat, data)
        os.chown(disk, owner.st_uid, owner.st_gid)
        await run_sql(url, f"CREATE TABLESPACE small LOCATION '{disk}'")
        name = psycopg.conninfo.conninfo_to_dict(url)["dbname"]
        await run_sql(url, f"ALTER DATABASE {name} SET temp_tablespaces = small")
        world = await new_world(variables, worker=False)
        await run_sql(url, "ALTER TABLE inbox SET TABLESPACE small")
        chat = await (await world.company()).chat()
        try:
            with filled(disk):
                assert (await chat.post(messages=[chat.message("oi")])).status_code == 503
                refusal = await world.http.get(f"{world.url}/ready")
                assert refusal.json()["message"] == "The database's disk is full."
            assert (await world.http.get(f"{world.url}/ready")).status_code == 200
            await chat.say("oi")
        finally:
            await run_sql(url, "ALTER TABLE inbox SET TABLESPACE pg_default")
            await run_sql(url, "DROP TABLESPACE small")
