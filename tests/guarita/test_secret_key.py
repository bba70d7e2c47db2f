import pytest

from guarita.data_dir import Secrets
from guarita.secret_key import settle_key
from shared.errors import SetupError
from shared.process.settings import Settings
from tests.support.commands import guarita
from tests.support.oauth import App, new_account, new_app


async def test_new_key_keeps_secrets_tokens_and_connections(new_world, stores):
    old = await stores.new_variables()
    before = await new_world(old, worker=False)
    company = await before.company()
    app = await new_app(before)
    token = await company.integrator()
    tokens = await app.connect(await new_account(company))

    new = old | {"GUARITA_SECRET_KEY": "another key, long enough"}
    with pytest.raises(SetupError, match="GUARITA_PREVIOUS_SECRET_KEY"):
        await new_world(new, worker=False)
    await new_world(new, worker=False, guarita_previous_secret_key=old["GUARITA_SECRET_KEY"])
    after = await new_world(new, worker=False)

    tenant = await after.store.tenants.get(company.id)
    assert tenant.access_token.get_secret_value() == company.tenant["accessToken"]
    renewed = (await App(after, app.client_id).refresh(tokens)).json()
    tried = (token, tokens["access_token"], renewed["access_token"])
    assert [(await after.rpc(each)).status_code for each in tried] == [200, 401, 200]
    with pytest.raises(SetupError, match="is not the key"):
        await new_world(old, worker=False)


@pytest.mark.slow
async def test_kept_key_changes_at_the_next_start_even_after_a_crash(new_world, stores, tmp_path):
    variables = await stores.new_variables()
    kept = Secrets(tmp_path)
    company = await (await new_world(variables, worker=False)).company()
    assert "not one that" in (await guarita("rotate-key", "--data-dir", tmp_path)).stderr
    kept.remember("secretKey", variables["GUARITA_SECRET_KEY"])
    assert (await guarita("rotate-key", "--data-dir", tmp_path)).returncode == 0

    planned = kept.secrets_file.read_text()
    key = await settle_key(Settings(), kept, variables["DATABASE_URL"])
    kept.secrets_file.write_text(planned)
    assert await settle_key(Settings(), kept, variables["DATABASE_URL"]) == key
    assert variables["GUARITA_SECRET_KEY"] not in kept.secrets_file.read_text()
    after = await new_world(variables | {"GUARITA_SECRET_KEY": key}, worker=False)
    assert (await after.store.tenants.get(company.id)).app_secret
