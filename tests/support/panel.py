"""An operator at the pages, over plain HTTP."""

import re
import shutil
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from html import unescape
from html.parser import HTMLParser

import pytest
from playwright.async_api import async_playwright

from mcp_server.auth.people import People
from shared.pages.changes import list_changes
from shared.pages.protection import csrf_token
from shared.pages.sessions import Operator, start_session

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


@asynccontextmanager
async def open_browser(*flags):
    if not CHROMIUM:
        pytest.skip("Chromium is not on the PATH")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-quic", *flags]
        )
        yield browser
        await browser.close()


@dataclass
class Visitor:
    http: object
    url: str
    session: str
    csrf: str

    async def get(self, path, **query):
        return await self._send("GET", path, params=query or None)

    async def post(self, path, files=None, **fields):
        return await self._send("POST", path, data={"csrf": self.csrf, **fields}, files=files)

    async def submit(self, path, changes=None, **more):
        """Open a page, change some fields of its form, and send it. `None` clears a checkbox."""
        values = form_in(await self.get(path)) | (changes or {}) | more
        return await self.post(path, **{k: v for k, v in values.items() if v is not None})

    async def read(self, path, **query):
        """The words on a page."""
        response = await self.get(path, **query)
        assert response.status_code == 200
        return words(response)

    async def browse(self, browser, path, **options):
        page = await browser.new_page(**options)
        cookie = {"name": "guarita_session", "value": self.session, "url": self.url}
        await page.context.add_cookies([cookie])
        await page.goto(self.url + path)
        return page

    async def _send(self, method, path, **options):
        headers = {"Cookie": f"guarita_session={self.session}"}
        try:
            return await self.http.request(method, self.url + path, headers=headers, **options)
        finally:
            self.http.cookies.clear()


async def sign_in(world, tenant_id=None, *, username="operadora"):
    """A platform admin, or the admin of one tenant."""
    operator = Operator(username, tenant_id)
    session = await start_session(world.store.db, operator, lasting=timedelta(hours=1))
    return Visitor(world.http, world.url, session, csrf_token(world.store.keyring, session))


def words(response):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


class _Form(HTMLParser):
    """Reads the form that posts to its own page, as a browser would send it."""

    def __init__(self, html):
        super().__init__()
        self.values = {}
        self._open = None
        self._is_inside = False
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self._is_inside = attrs.get("method") == "post" and "action" not in attrs
        elif not self._is_inside:
            return
        elif tag == "input" and (attrs["type"] not in ("checkbox", "radio") or "checked" in attrs):
            default = "on" if attrs["type"] == "checkbox" else ""
            self.values.setdefault(attrs["name"], []).append(attrs.get("value", default))
        elif tag in ("textarea", "select"):
            self._open = attrs["name"]
            self.values[attrs["name"]] = []
        elif tag == "option" and ("selected" in attrs or not self.values[self._open]):
            self.values[self._open] = [attrs["value"]]

    def handle_data(self, data):
        if self._open and self.lasttag == "textarea":
            self.values[self._open] = [data]

    def handle_endtag(self, tag):
        if tag in ("textarea", "select"):
            self._open = None


def form_in(response):
    return _Form(response.text).values


def errors_in(response):
    """What is said beside each field that was refused."""
    assert response.status_code == 422
    notes = re.findall(r'<small id="([^"]+)-note" class="error">(.*?)</small>', response.text)
    return {name: unescape(text) for name, text in notes}


def people_in(response):
    """The id of each person whom a form offers, by name."""
    offered = re.findall(
        r'type="radio"[^>]* value="([0-9a-f-]{36})"[^>]*><span>([^<]*)', response.text
    )
    return {unescape(name).strip(): id_ for id_, name in offered}


def secret_in(response):
    return re.search(r'<pre id="secret"[^>]*>(.*?)</pre>', response.text)[1]


async def person_id(company, user_id):
    [person] = await People(company.world.store).find(company.id, ["whatsapp"], [user_id])
    return person.id


async def last_trace(company):
    sql = "SELECT trace_id FROM inbox WHERE tenant_id = %(id)s ORDER BY id DESC"
    return (await company.world.rows(sql, id=company.id))[0]["trace_id"]


async def changes_of(company):
    changes = await list_changes(company.world.store.db, company.id, limit=50, offset=0)
    return [(change.action, *change.fields) for change in reversed(changes)]
