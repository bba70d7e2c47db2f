import json
import secrets
from zipfile import ZipFile

import pytest

from guarita.backups.backup import back_up
from guarita.backups.restore import restore
from guarita.data_dir import Secrets
from guarita.settings import StackSettings
from guarita.stack import RAN_UP, open_stack
from shared.errors import SetupError
from tests.support.commands import guarita, running_stack
from tests.support.stores import dump, run_sql
from tests.support.world import in_own_task, open_world


def settings_of(variables, folder):
    values = {name.lower(): value for name, value in variables.items()}
    return StackSettings(**values, guarita_data_dir=folder / "data")


@pytest.mark.slow
async def test_embedded_stack_comes_back_in_another_folder(demo, folder):
    file = folder / "cópia de sexta.zip"
    data = folder / "data"
    index = demo.data_dir / "protheus" / "outra.sqlite"
    index.parent.mkdir(exist_ok=True)
    index.write_bytes(b"indice")
    saved = await guarita("backup", file, "--data-dir", demo.data_dir)
    index.unlink()
    assert "holds the secret key" in saved.stderr
    assert file.stat().st_mode & 0o777 == 0o600
    assert "Restored" in (await guarita("restore", file, "--data-dir", data)).stdout
    assert (data / "protheus" / "outra.sqlite").read_bytes() == b"indice"

    await back_up(settings_of({}, folder), folder / "b.zip", with_key=False)
    key = demo.stack["env"]["GUARITA_SECRET_KEY"].encode()
    assert key in file.read_bytes()
    assert key not in (folder / "b.zip").read_bytes()
    async with open_stack(StackSettings(guarita_data_dir=data, port=0)) as stack:
        # It was stored encrypted, so the key came along too.
        assert (await stack.store.tenants.require("cliente-demo")).access_token


@pytest.mark.slow
@pytest.mark.timeout(300)
async def test_demo_accepts_its_own_backup_and_refuses_a_real_one(folder):
    data = folder / "data"
    acme = {"tenantId": "acme", "name": "Acme", "phoneNumberId": "1098", "accessToken": "token"}
    (folder / "acme.json").write_text(json.dumps([acme]))
    async with running_stack(folder, "demo") as demo:
        await guarita("apply", folder / "acme.json", env={"GUARITA_DATA_DIR": data})
        await guarita("backup", folder / "demo.zip", "--data-dir", data)
        await demo.stop()

    async def demo_after_restoring(file, into):
        restored = await guarita("restore", folder / file, "--replace", "--data-dir", into)
        assert restored.returncode == 0, restored.stderr
        return await guarita("demo", "--check", "--port", 0, "--data-dir", into)

    other = folder / "other"
    for into in (data, other):
        done = await demo_after_restoring("demo.zip", into)
        assert done.returncode == 0, done.stderr

    Secrets(other).remember(RAN_UP, True)
    await guarita("backup", folder / "real.zip", "--data-dir", other)
    assert "has the tenant acme" in (await demo_after_restoring("real.zip", data)).stderr


@pytest.mark.parametrize("had_workers", [True, False])
async def test_unfinished_work_is_held_only_if_workers_may_have_finished_it(
    stores, new_world, folder, had_workers
):
    variables = await stores.new_variables()
    world = await new_world(variables, worker=False)
    chat = await (await world.company()).chat()
    await chat.say("estoque")
    if had_workers:
        await run_sql(world.database_url, "INSERT INTO workers VALUES (gen_random_uuid(), now())")
    await back_up(settings_of(variables, folder), folder / "b.zip", with_key=True)

    variables["DATABASE_URL"] = await stores.new_database_url()
    said = await restore(settings_of(variables, folder), folder / "b.zip", replace=False)
    rows = await run_sql(variables["DATABASE_URL"], "SELECT state, error FROM inbox")
    if had_workers:
        assert rows == [("failed", "restored")]
        assert "/conversations/queue" in said[1]
    else:
        overrides = {"meta_graph_base_url": world.settings.meta_graph_base_url}
        async with in_own_task(open_world(variables, **overrides)):
            assert "Em estoque" in await chat.reply()


@pytest.mark.slow
async def test_refusals_change_nothing_and_replacing_keeps_the_old_database(stores, folder):
    variables = await stores.new_variables()
    file = folder / "b.zip"
    settings = settings_of(variables, folder)
    url = variables["DATABASE_URL"]
    with pytest.raises(SetupError, match="never run"):
        await back_up(settings, file, with_key=True)
    async with in_own_task(open_world(variables, worker=False)) as world:
        await world.company(tenantId="antes")
        assert (await back_up(settings, file, with_key=True)).secret_key is None
        await world.company(tenantId="depois")
    before = await dump(url)
    whole = file.read_bytes()

    def altered(name, change):
        path = folder / name
        with ZipFile(file) as source, ZipFile(path, "w") as target:
            for member in source.namelist():
                content = source.read(member)
                target.writestr(member, change(content) if member == name else content)
        return path

    def saved(name, content):
        (folder / name).write_bytes(content)
        return folder / name

    newer = altered("manifest.json", lambda m: json.dumps(json.loads(m) | {"schemaVersion": 9999}))
    other_key = settings_of(variables | {"GUARITA_SECRET_KEY": secrets.token_hex(16)}, folder)
    for given, path, replace, words in [
        (settings, file, False, "--replace"),
        (other_key, file, True, "GUARITA_SECRET_KEY"),
        (settings, folder / "none", True, "No such file"),
        (settings, saved("cut", whole[:-500]), True, "damaged"),
        (settings, saved("flipped", whole.replace(b"CREATE", b"CREATA", 1)), True, "damaged"),
        (settings, newer, True, "Upgrade first"),
        (settings, altered("database.dump", lambda d: d[:9000]), True, "pg_restore"),
    ]:
        with pytest.raises(SetupError, match=words):
            await restore(given, path, replace=replace)
    with pytest.raises(SetupError, match="not the key"):
        await back_up(other_key, file, with_key=True)
    assert (await dump(url), file.read_bytes()) == (before, whole)

    aside = (await restore(settings, file, replace=True))[1].split()[6].rstrip(".")
    tenants = "SELECT tenant_id FROM tenants ORDER BY 1"
    assert await run_sql(url, tenants) == [("antes",)]
    assert await run_sql(f"{url.rpartition('/')[0]}/{aside}", tenants) == [("antes",), ("depois",)]


async def test_a_folder_with_no_database_is_not_backed_up(folder):
    with pytest.raises(SetupError, match="holds no database"):
        await back_up(settings_of({}, folder), folder / "b.zip", with_key=True)
    assert list(folder.iterdir()) == []
