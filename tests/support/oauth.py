"""An OAuth client, and the person who signs in for it, over plain HTTP."""

import hashlib
import re
import secrets
from base64 import urlsafe_b64encode
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode, urlsplit

PASSWORD = "uma senha só minha"
CALLBACK = "http://localhost:1/callback"


@dataclass
class Account:
    company: object
    user_id: str
    entry: dict

    @property
    def username(self):
        return self.entry["username"]

    async def update(self, **fields):
        self.entry |= fields
        await self.company.world.apply({"oauthUsers": [self.entry]})


async def new_account(company, **person):
    user_id = await company.person(**person)
    entry = {
        "username": f"ana.{secrets.token_hex(4)}",
        "password": PASSWORD,
        "actsAs": {"tenantId": company.id, "channel": "whatsapp", "userId": user_id},
    }
    await company.world.apply({"oauthUsers": [entry]})
    return Account(company, user_id, entry)


class Tab:
    """Submits a page's form as a browser would, with a cookie of its own."""

    def __init__(self, http, url):
        self.http = http
        self.url = url
        self.cookie = ""
        self.page = None

    async def open(self):
        return await self._send("GET")

    async def submit(self, **fields):
        hidden = re.findall(r'type="hidden" name="(\w+)" value="(\w*)"', self.page.text)
        return await self._send("POST", data=dict(hidden) | fields)

    async def sign_in(self, username, password=PASSWORD):
        await self.open()
        return await self.submit(username=username, password=password)

    async def _send(self, method, **options):
        headers = {"Cookie": self.cookie} if self.cookie else {}
        self.page = await self.http.request(method, self.url, headers=headers, **options)
        self.http.cookies.clear()
        self.cookie = self.cookie or self.page.headers.get("set-cookie", "").partition(";")[0]
        return self.page


def returned(response):
    """What a redirect carries back to the client."""
    assert response.status_code == 303, response.text
    return dict(parse_qsl(urlsplit(response.headers["location"]).query))


@dataclass
class App:
    world: object
    client_id: str
    secret: str | None = None
    verifier: str = field(default_factory=lambda: secrets.token_urlsafe(32))

    def tab(self, **changes):
        digest = hashlib.sha256(self.verifier.encode()).digest()
        query = {
            "response_type": "code",
            "client_id": self.client_id,
            "redirect_uri": CALLBACK,
            "code_challenge": urlsafe_b64encode(digest).rstrip(b"="),
            "code_challenge_method": "S256",
            "state": "a b&ç",
            **changes,
        }
        return Tab(self.world.http, f"{self.world.url}/oauth/authorize?{urlencode(query)}")

    async def code(self, account, **changes):
        tab = self.tab(**changes)
        await tab.sign_in(account.username, account.entry["password"])
        return returned(await tab.submit(decision="allow"))["code"]

    async def post(self, path, auth=None, **form):
        own = {"client_id": self.client_id, "client_secret": self.secret or ""}
        return await self.world.http.post(f"{self.world.url}{path}", data=own | form, auth=auth)

    async def redeem(self, code, **changes):
        form = {"code": code, "code_verifier": self.verifier, "redirect_uri": CALLBACK, **changes}
        return await self.post("/oauth/token", grant_type="authorization_code", **form)

    async def refresh(self, tokens, **changes):
        form = {"refresh_token": tokens["refresh_token"], **changes}
        return await self.post("/oauth/token", grant_type="refresh_token", **form)

    async def connect(self, account):
        response = await self.redeem(await self.code(account))
        assert response.status_code == 200, response.text
        return response.json()


async def register(world, **changes):
    metadata = {
        "client_name": "Assistente",
        "redirect_uris": [CALLBACK],
        "token_endpoint_auth_method": "none",
    }
    return await world.http.post(f"{world.url}/oauth/register", json=metadata | changes)


async def new_app(world, **fields):
    """A client that the operator registered."""
    entry = {"clientId": secrets.token_hex(8), "redirectUris": [CALLBACK], **fields}
    await world.apply({"oauthClients": [entry]})
    return App(world, entry["clientId"], entry.get("clientSecret"))


def error_of(response):
    return response.status_code, response.json()["error"]
