import os
import shutil

import pytest
from playwright.async_api import async_playwright, expect

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")


@pytest.fixture(scope="module")
async def browser():
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-quic"]
        )
        yield chromium
        await chromium.close()


@pytest.fixture
async def page(browser, demo):
    page = await browser.new_page(
        viewport={"width": 900, "height": 760}, locale="pt-BR", timezone_id="America/Sao_Paulo"
    )
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    await page.goto(f"{demo.stack['url']}/simulator")
    yield page
    await page.close()
    assert errors == []


async def say(page, text):
    await page.get_by_label("Mensagem").fill(text)
    await page.keyboard.press("Enter")


def last_reply(page):
    return page.locator(".bubble.theirs").last


async def test_person_asks_taps_a_branch_and_reads_the_figures(page):
    await page.get_by_role("button", name="Bruno Tavares").click()
    await say(page, "estoque")
    await page.get_by_role("log").get_by_role("button", name="SP01 São Paulo").click()
    await expect(last_reply(page)).to_contain_text("Valor do estoque: R$")
    await expect(last_reply(page).locator("strong")).to_have_text("Estoque")
    await expect(page.locator(".bubble.mine.read")).to_have_count(2)
    if path := os.environ.get("SCREENSHOT"):
        await page.screenshot(path=path)


async def test_each_person_has_their_own_chat_and_rights(page):
    await page.get_by_role("button", name="Carla Menezes").click()
    await say(page, "estoque")
    await expect(last_reply(page)).to_contain_text("Belo Horizonte")
    await expect(page.get_by_role("log")).not_to_contain_text("R$")

    await page.get_by_role("button", name="Número desconhecido").click()
    await say(page, "<img src=x onerror=alert(1)>")
    await expect(last_reply(page)).to_contain_text("não tem acesso")
    await expect(page.locator(".bubble.mine p")).to_have_text("<img src=x onerror=alert(1)>")
    await expect(page.get_by_role("log")).not_to_contain_text("Belo Horizonte")
