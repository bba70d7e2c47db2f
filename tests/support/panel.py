"""An operator at the pages, over plain HTTP."""

import re
import shutil
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from html import unescape

import pytest
from playwright.async_api import async_playwright

from shared.pages.protection import csrf_token
from shared.pages.sessions import Operator, start_session

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


@asynccontextmanager
async def open_browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not on the PATH")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM)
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
