import asyncio
import time

import jwt
import pytest

from mcp_server.manage.credentials import revoke_credential
from shared.documents import DocumentError
from tests.support.issuer import Issuer, open_issuer
from tests.support.waiting import eventually
from tests.support.world import digits

CLAIMS = {"aud": "guarita", "sub": "erp"}


@pytest.fixture
async def issuer():
    async with open_issuer() as opened:
        yield opened


async def trust(company, issuer, subject="erp", **fields):
    rule = {"issuer": issuer.url, "jwksUrl": issuer.jwks_url, "audience": "guarita"}
    entry = {"id": f"c{digits(8)}", "allowedTenantIds": [company.id], **fields}
    await company.world.apply({"mcpClients": [entry | {"jwt": rule | {"subject": subject}}]})
    return entry["id"]


async def test_jwt_stands_for_the_credential_that_names_it_best(world, company, issuer):
    anyone = await trust(company, issuer, None, scopes=["picking_status"])
    erp = await trust(company, issuer)
    tokens = [issuer.sign(**CLAIMS), issuer.sign(aud=["x", "guarita"], sub="other")]
    found = await asyncio.gather(*(world.call(token, "whoami") for token in tokens))
    assert [who["credentialId"] for who in found] == [erp, anyone]
    assert issuer.fetched == ["/keys"]
    await trust(company, issuer, id=erp, active=False)
    assert (await world.rpc(tokens[0])).status_code == 401


async def test_applying_a_revoked_credential_warns_that_it_works_again(world, company, issuer):
    rule = {"issuer": issuer.url, "jwksUrl": issuer.jwks_url, "audience": "guarita"}
    entry = {"id": f"c{digits(8)}", "allowedTenantIds": [company.id]}
    entry["jwt"] = rule | {"subject": "erp"}
    assert (await world.apply({"mcpClients": [entry]})).warnings == []
    await revoke_credential(world.store, entry["id"])
    [warning] = (await world.apply({"mcpClients": [entry]})).warnings
    assert "takes its JWTs again" in warning


async def test_any_flaw_in_a_jwt_refuses_it(world, company, issuer):
    await trust(company, issuer)
    forger = Issuer(issuer.url)
    forger.key_id = issuer.key_id
    claims = {**CLAIMS, "iss": issuer.url, "exp": time.time() + 60}
    flaws = [{"aud": "x"}, {"aud": None}, {"sub": "x"}, {"iss": "x"}, {"exp": 1}, {"exp": None}]
    for token in [
        *(issuer.sign(**CLAIMS | flaw) for flaw in [*flaws, {"nbf": time.time() + 600}]),
        forger.sign(**CLAIMS),
        jwt.encode(claims, None, "none"),
        jwt.encode(claims, str(issuer.documents["/keys"]).encode().hex(), "HS256"),
        "a.b.c",
    ]:
        assert (await world.rpc(token)).status_code == 401


async def test_new_keys_are_fetched_but_not_at_every_request(world, company, issuer):
    await trust(company, issuer)
    old = issuer.sign(**CLAIMS)
    assert (await world.rpc(old)).status_code == 200
    issuer.rotate()
    assert (await world.rpc(issuer.sign(**CLAIMS))).status_code == 401
    new = issuer.sign(**CLAIMS)

    async def is_accepted():
        return (await world.rpc(new)).status_code == 200

    await eventually(is_accepted)
    assert issuer.fetched == ["/keys", "/keys"]
    assert (await world.rpc(old)).status_code == 401


async def test_unreadable_keys_are_an_outage_and_not_a_wrong_token(world, company, issuer):
    await trust(company, issuer)
    issuer.documents["/keys"] = ["not", "keys"]
    response = await world.rpc(issuer.sign(**CLAIMS))
    assert (response.status_code, response.headers["retry-after"]) == (503, "5")


async def test_keys_over_plain_http_are_refused(company, issuer):
    issuer.jwks_url = "http://sso.example/keys"
    with pytest.raises(DocumentError, match=r"jwt\.jwksUrl: must be an address that starts"):
        await trust(company, issuer)
