import json
import os
import re

import pytest
from playwright.async_api import expect

from tests.support.commands import guarita
from tests.support.files import open_sheets, table_in
from tests.support.panel import open_browser
from tests.support.speech_server import sound
from tests.support.waiting import eventually
from tests.support.world import mcp_client

FAKE_MICROPHONE = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]


@pytest.fixture(scope="module")
async def browser(tmp_path_factory):
    microphone = tmp_path_factory.mktemp("microphone") / "tone.wav"
    microphone.write_bytes(sound())
    heard = f"--use-file-for-fake-audio-capture={microphone}"
    async with open_browser(*FAKE_MICROPHONE, heard) as chromium:
        yield chromium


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
    await page.get_by_label("Mensagem", exact=True).fill(text)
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


async def test_readmes_conversation_goes_from_a_total_to_a_ranking_and_a_chart(page):
    await page.get_by_role("button", name="Ana Ribeiro").click()
    await say(page, "quanto faturamos mês passado?")
    await expect(last_reply(page)).to_contain_text("Pedidos faturados: ")
    await say(page, "e os 3 maiores clientes?")
    await expect(last_reply(page)).to_contain_text("Faturamento por cliente")
    folder = os.environ.get("PICTURES")
    if folder:
        await page.set_viewport_size({"width": 900, "height": 900})
        await page.locator(".phone").evaluate("phone => phone.style.flexBasis = '29rem'")
        await page.locator(".phone").screenshot(path=f"{folder}/simulator.png")
    await say(page, "gráfico do faturamento por dia no mês passado")
    picture = last_reply(page).get_by_role("img", name="Gráfico")
    await expect(picture).to_have_js_property("naturalWidth", 1080)
    if folder:
        await download(page, picture, f"{folder}/chart.png")


async def test_chart_is_shown_and_its_spreadsheet_downloaded(page):
    await page.get_by_role("button", name="Bruno Tavares").click()
    await say(page, "gráfico do faturamento dos últimos 30 dias em São Paulo")
    picture = last_reply(page).get_by_role("img", name="Gráfico")
    await expect(picture).to_have_js_property("naturalWidth", 1080)
    await expect(last_reply(page)).to_contain_text("Faturamento (total): R$")
    await say(page, "manda em excel")
    saved = await download(page, last_reply(page).get_by_role("link", name=".xlsx"))
    assert len(table_in(open_sheets(saved.read_bytes())["Dados"])) == 1 + 30


async def download(page, link, path=None):
    async with page.expect_download() as started:
        await link.click()
    file = await started.value
    if path:
        await file.save_as(path)
    return await file.path()


async def test_guest_takes_a_loan_from_hidden_phone_to_link(page):
    log = page.get_by_role("log")
    await page.get_by_role("button", name="Cliente com número oculto").click()
    await say(page, "quero um empréstimo")
    await log.get_by_role("button", name="Compartilhar meu número").click()
    await expect(last_reply(page)).to_contain_text("De quanto você precisa?")
    await say(page, "R$ 2.000,00")
    await log.get_by_role("button", name="24x de").click()
    await log.get_by_role("button", name="Confirmar").click()
    await expect(last_reply(page)).to_contain_text("https://video.plataforma.local/")


async def test_each_person_has_their_own_chat_and_rights(page):
    await page.get_by_role("button", name="Carla Menezes").click()
    await say(page, "estoque")
    await expect(last_reply(page)).to_contain_text("Belo Horizonte")
    await expect(page.get_by_role("log")).not_to_contain_text("R$")

    await page.get_by_role("button", name="Número desconhecido").click()
    await say(page, "<img src=x onerror=alert(1)>")
    await expect(last_reply(page)).to_contain_text("Não entendi")
    await expect(page.locator(".bubble.mine p")).to_have_text("<img src=x onerror=alert(1)>")
    await say(page, "estoque")
    await expect(page.locator(".bubble.theirs")).to_have_text([re.compile("Não entendi")] * 2)


async def test_person_sends_a_burst_an_album_with_a_caption_and_a_quote(page):
    answers = page.locator(".bubble.theirs")
    await page.get_by_role("button", name="Elisa Prado").click()
    # Other tests may have written as her.
    await say(page, "ajuda")
    await expect(last_reply(page)).to_contain_text("minhas filiais", timeout=30_000)
    sent_before = await page.locator(".bubble.mine").count()
    answered_before = await answers.count()
    await say(page, "me vê o faturamento\nde ontem")
    await expect(last_reply(page)).to_contain_text("Pedidos faturados: ", timeout=30_000)

    await page.get_by_label("Mensagem", exact=True).fill("estoque")
    photo = {"name": "foto.jpg", "mimeType": "image/jpeg", "buffer": b"foto"}
    await page.locator("#file").set_input_files([photo] * 3)
    await expect(last_reply(page)).to_contain_text("Em estoque", timeout=30_000)

    await answers.nth(answered_before).get_by_role("button", name="Responder").click()
    await say(page, "e hoje?")
    await expect(last_reply(page)).to_contain_text("Faturamento", timeout=30_000)
    await expect(page.locator(".bubble.mine blockquote")).to_contain_text("Faturamento")
    await expect(page.locator(".bubble.mine")).to_have_count(sent_before + 6)
    await expect(answers).to_have_count(answered_before + 3)


async def test_person_uploads_and_records_audio_and_plays_the_reply(page, demo, speech, tmp_path):
    tenant = {"tenantId": "voz", "name": "Voz", "phoneNumberId": "77", "wms": {"type": "mock"}}
    tenant |= {"accessToken": "t", "appSecret": "s", "llm": speech.settings()}
    person = {"tenantId": "voz", "channel": "whatsapp", "userId": "5511999990077", "name": "Zilda"}
    person |= {"scopes": ["*"], "branchIds": ["A1"]}
    (tmp_path / "voz.json").write_text(json.dumps({"tenants": [tenant], "userAccess": [person]}))
    applied = await guarita("apply", tmp_path / "voz.json", "--data-dir", demo.data_dir)
    assert applied.returncode == 0, applied.stderr

    async def is_offered():
        contacts = await page.request.get(f"{demo.stack['url']}/simulator/api/contacts")
        return "Zilda" in await contacts.text()

    await eventually(is_offered)
    await page.reload()
    await page.get_by_role("button", name="Zilda").click()

    upload = {"name": "pergunta.wav", "mimeType": "audio/wav", "buffer": sound()}
    await page.locator("#file").set_input_files(upload)
    replies = page.locator(".bubble.theirs audio")
    await expect(replies).to_have_count(1, timeout=30_000)
    played = """async audio => {
        await audio.play();
        return new Promise(resolve => audio.onended = () => resolve(audio.duration));
    }"""
    assert await replies.evaluate(played) == pytest.approx(1, abs=0.1)

    record = page.get_by_role("button", name="Gravar um áudio")
    await record.click()
    await expect(record).to_have_attribute("aria-pressed", "true")
    await page.wait_for_timeout(1500)
    await record.click()
    await expect(replies).to_have_count(2, timeout=30_000)
    assert len(speech.uploads) == 2


async def test_report_comes_as_a_template_once_the_window_is_closed(page, demo):
    await page.get_by_role("button", name="Ana Ribeiro").click()
    await say(page, "todo dia às 8h me manda o faturamento de ontem")
    await last_reply(page).get_by_role("button", name="Confirmar").click()
    await expect(last_reply(page)).to_contain_text("Combinado")
    await page.get_by_role("button", name="Passar 24 h").click()
    await expect(page.get_by_role("button", name="Janela fechada")).to_be_disabled()

    # From Claude, since any message in the chat would open the window again.
    headers = {"Authorization": "Bearer exemplo-ana-claude-code"}
    async with mcp_client(f"{demo.stack['url']}/mcp", headers) as claude:
        listed = await claude.call_tool("list_subscriptions", {})
        [report] = listed.structured_content["subscriptions"]
        now = {"subscriptionId": report["id"], "action": "send_now"}
        await claude.call_tool("change_subscription", now)
        await expect(last_reply(page)).to_contain_text("Modelo guarita_relatorio")
        await last_reply(page).get_by_role("button", name="Ver detalhes").click()
        await expect(last_reply(page)).to_contain_text("Valor faturado: R$")
        await claude.call_tool("change_subscription", now | {"action": "cancel"})
