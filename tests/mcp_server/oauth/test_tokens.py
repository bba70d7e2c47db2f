import asyncio

import pytest

from mcp_server.auth.oauth.tokens import sign_access
from tests.support.oauth import App, error_of, new_account, new_app

INVALID_GRANT = (400, "invalid_grant")
ACCESS_TABLES = (
    "oauth_grants, oauth_clients, oauth_users, mcp_clients, user_access, user_identities, tenants"
)


async def status(world, tokens):
    return (await world.rpc(tokens["access_token"])).status_code


async def age(world, app, column, change):
    await world.store.db.execute(
        f"UPDATE oauth_grants SET {column} = {change} WHERE client_id = %(id)s",
        {"id": app.client_id},
    )


async def test_code_works_once_and_its_replay_ends_the_grant(world, app, account):
    code = await app.code(account)
    response = await app.redeem(code)
    assert response.headers["cache-control"] == "no-store"
    assert await status(world, response.json()) == 200
    assert error_of(await app.redeem(code)) == INVALID_GRANT
    await world.settle()
    assert await status(world, response.json()) == 401


async def test_of_simultaneous_redemptions_at_most_one_succeeds(app, account):
    code = await app.code(account)
    answers = await asyncio.gather(*(app.redeem(code) for _ in range(5)))
    assert sorted(answer.status_code for answer in answers) == [200, 400, 400, 400, 400]


async def test_code_is_bound_to_its_request_and_survives_wrong_guesses(world, app, account):
    code, other = await app.code(account), await new_app(world)
    for changes, error in [
        ({"code_verifier": "x"}, "invalid_request"),
        ({"code_verifier": "x" * 43}, "invalid_grant"),
        ({"code_verifier": [app.verifier] * 2}, "invalid_request"),
        ({"redirect_uri": "http://localhost:2/callback"}, "invalid_grant"),
        ({"resource": "https://other.test/mcp"}, "invalid_target"),
        ({"client_id": other.client_id}, "invalid_grant"),
    ]:
        assert error_of(await app.redeem(code, **changes)) == (400, error)
    assert (await app.redeem(code, resource=f"{world.url}/mcp/")).status_code == 200


async def test_expired_code_and_tokens_are_refused(world, app, account):
    tokens, code = await app.connect(account), await app.code(account)
    [grant, *_] = await world.rows(
        "SELECT id, resource FROM oauth_grants WHERE client_id = %(id)s", id=app.client_id
    )
    for seconds, expected in ((60, 200), (-1, 401)):
        token = sign_access(grant["id"], grant["resource"], world.store.keyring, seconds=seconds)
        assert (await world.rpc(token)).status_code == expected
    await age(world, app, "expires_at", "now()")
    assert error_of(await app.redeem(code)) == INVALID_GRANT
    assert error_of(await app.refresh(tokens)) == INVALID_GRANT


async def test_refresh_rotates_the_tokens_and_keeps_the_credential(world, app, account):
    old = await app.connect(account)
    new = (await app.refresh(old)).json()
    assert new["refresh_token"] != old["refresh_token"]
    before, after = [await world.call(tokens["access_token"], "whoami") for tokens in (old, new)]
    assert before["credentialId"] == after["credentialId"]
    assert (await world.rpc(new["refresh_token"])).status_code == 401


async def test_parallel_refreshes_all_work_and_a_late_replay_ends_the_grant(world, app, account):
    first = await app.connect(account)
    answers = [a.json() for a in await asyncio.gather(*(app.refresh(first) for _ in range(5)))]
    assert [await status(world, tokens) for tokens in answers] == [200] * 5
    assert len({tokens["refresh_token"] for tokens in answers}) == 1
    newest = (await app.refresh(answers[0])).json()
    assert (await app.refresh(first)).json()["refresh_token"] == newest["refresh_token"]

    await age(world, app, "rotations[2]", "now() - interval '61 s'")
    assert error_of(await app.refresh(first)) == INVALID_GRANT
    assert error_of(await app.refresh(newest)) == INVALID_GRANT
    await world.settle()
    assert await status(world, newest) == 401


async def test_edited_or_borrowed_refresh_token_does_no_harm(world, app, account):
    tokens = await app.connect(account)
    edited = {"refresh_token": tokens["refresh_token"].replace("_0_", "_1_")}
    other = await new_app(world)
    assert error_of(await app.refresh(edited)) == INVALID_GRANT
    assert error_of(await other.refresh(tokens)) == INVALID_GRANT
    await other.post("/oauth/revoke", token=tokens["refresh_token"])
    assert (await app.refresh(tokens)).status_code == 200


@pytest.mark.parametrize("kind", ["access_token", "refresh_token"])
async def test_revoking_either_token_ends_both(world, app, account, kind):
    tokens = await app.connect(account)
    assert await status(world, tokens) == 200
    for _ in range(2):
        assert (await app.post("/oauth/revoke", token=tokens[kind])).status_code == 200
    await world.settle()
    assert await status(world, tokens) == 401
    assert error_of(await app.refresh(tokens)) == INVALID_GRANT


@pytest.mark.parametrize("change", [{"password": "outra senha"}, {"active": False}])
async def test_changing_the_account_ends_its_connections(world, app, account, change):
    tokens = await app.connect(account)
    await account.update(name="Ana")
    assert await status(world, tokens) == 200
    await account.update(**change)
    assert await status(world, tokens) == 401
    await account.update(active=True)
    assert error_of(await app.refresh(tokens)) == INVALID_GRANT


async def test_token_follows_its_person_and_its_client(world, company, app, account):
    tokens = await app.connect(account)
    await company.update_person(account.user_id, scopes=["picking_status"])
    assert "get_stock_summary" not in await world.tool_names(tokens["access_token"])
    await company.update_person(account.user_id, active=False)
    assert await status(world, tokens) == 403
    await new_app(world, clientId=app.client_id, active=False)
    await world.settle()
    assert await status(world, tokens) == 401


async def test_token_opens_the_assistant_as_its_person(world, company, app):
    account = await new_account(company, identities=[{"channel": "http", "userId": "ana"}])
    response = await world.http.post(
        f"{world.url}/api/interactions",
        json={"userId": "ana", "text": "estoque"},
        headers={"Authorization": f"Bearer {(await app.connect(account))['access_token']}"},
    )
    assert "Em estoque" in response.json()["text"]


async def test_replicas_share_grants_and_calls_read_no_table(new_world, stores):
    variables = await stores.new_variables()
    one, two = [await new_world(variables, worker=False) for _ in range(2)]
    app = await new_app(one)
    twin = App(two, app.client_id, verifier=app.verifier)
    tokens = (await twin.redeem(await app.code(await new_account(await one.company())))).json()
    assert await status(one, tokens) == 200

    tokens = (await twin.refresh(tokens)).json()
    await one.outlast_caches()
    # A call that read any of these would wait for the lock until the deadline.
    async with two.store.db.connection() as connection, connection.transaction():
        await connection.execute(f"LOCK {ACCESS_TABLES}")
        assert await asyncio.wait_for(status(one, tokens), 10) == 200

    moved = await new_world(variables, worker=False, public_url="https://other.example")
    assert await status(moved, tokens) == 401
    await twin.post("/oauth/revoke", token=tokens["refresh_token"])
    await one.settle()
    assert await status(one, tokens) == 401


async def test_malformed_token_requests_name_the_cause(world, app):
    url = f"{world.url}/oauth/token"
    assert "x-www-form-urlencoded" in (await world.http.post(url, json={})).text
    for form, expected in [
        ({}, (400, "invalid_request")),
        ({"grant_type": "client_credentials"}, (400, "unsupported_grant_type")),
        ({"grant_type": "refresh_token", "refresh_token": "\0é"}, INVALID_GRANT),
        ({"grant_type": "refresh_token", "client_id": "\0"}, (401, "invalid_client")),
        ({"grant_type": "refresh_token", "client_assertion": "a.b.c"}, (401, "invalid_client")),
    ]:
        assert error_of(await app.post("/oauth/token", **form)) == expected
    assert (await app.post("/oauth/token", code="x" * 20_000)).status_code == 413
