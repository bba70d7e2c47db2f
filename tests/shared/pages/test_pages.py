import re
from datetime import timedelta

import httpx2
import pytest

from shared.pages.sessions import Operator, start_session
from shared.pages.site import Site
from shared.web.serving import listen, local_url, serving
from tests.support.panel import sign_in, words

TEMPLATE = """{% extends "panel.html" if operator else "card.html" %}
{% import "ui.html" as ui with context %}
{% block content %}{{ ui.csrf() }}{{ ui.field("said", "Disse", said) }}{{ said }}{% endblock %}"""


async def echo(visit):
    if visit.field("said") == "tchau":
        return visit.redirect("/site/open", "Até logo, João.")
    return visit.render("echo.html", said=visit.field("said"))


@pytest.fixture(scope="module")
async def url(world, tmp_path_factory):
    templates = tmp_path_factory.mktemp("templates")
    (templates / "echo.html").write_text(TEMPLATE)
    site = Site(world.store, world.settings, prefix="/site", templates=templates)
    both = ["GET", "POST"]
    routes = [
        site.assets,
        site.public("/open", echo, methods=both),
        site.private("/of/{tenant_id}", echo, methods=both),
        site.private("/platform", echo, platform_only=True),
    ]
    with listen("127.0.0.1", 0) as listener:
        async with serving(routes, listener):
            yield local_url(listener)


@pytest.fixture
async def admin(world, company, url):
    visitor = await sign_in(world, company.id)
    visitor.url = url
    return visitor


async def test_public_form_works_only_from_its_own_page_and_browser(url):
    async with httpx2.AsyncClient(base_url=url, trust_env=False, follow_redirects=True) as http:
        page = await http.get("/site/open")
        assert "default-src 'none'" in page.headers["content-security-policy"]
        assert (await http.get(re.search(r'stylesheet" href="(.*?)"', page.text)[1])).is_success
        form = {"csrf": re.search(r'name="csrf" value="(\w+)"', page.text)[1], "said": "tchau"}
        assert "Até logo, João." in (await http.post("/site/open", data=form)).text
        assert "Até logo" not in (await http.get("/site/open")).text

        foreign = {"Sec-Fetch-Site": "same-site"}
        assert (await http.post("/site/open", data=form, headers=foreign)).status_code == 403
        assert (await http.post("/site/open", data=form | {"csrf": "é"})).status_code == 403
        http.cookies.clear()
        assert (await http.post("/site/open", data=form)).status_code == 403


async def test_tenant_admin_reaches_one_tenant_while_it_is_on(world, company, admin):
    other = await world.company()
    assert (await admin.get(f"/site/of/{company.id}")).status_code == 200
    assert (await admin.get(f"/site/of/{other.id}")).status_code == 404
    assert (await admin.get("/site/of/%00")).status_code == 404
    assert (await admin.get("/site/platform")).status_code == 403
    await company.update(active=False)
    assert (await admin.get(f"/site/of/{company.id}")).status_code == 303


async def test_expired_session_leads_to_the_sign_in_and_back(world, admin):
    operator = Operator("antiga", None)
    admin.session = await start_session(world.store.db, operator, lasting=timedelta(0))
    response = await admin.get("/site/platform", q="a")
    assert response.headers["location"] == "/admin/login?next=%2Fsite%2Fplatform%3Fq%3Da"


async def test_posted_text_stays_text_and_bad_forms_are_named(world, company, admin):
    path = f"/site/of/{company.id}"
    page = await admin.post(path, said='"><b>\x00oi')
    assert "<b>" not in page.text
    assert '"><b>oi' in words(page)
    assert "limite de 1 MB" in words(await admin.post(path, said="x" * 2**20))
    two = [("a", ("a.csv", b"1")), ("b", ("b.csv", b"2"))]
    assert (await admin.post(path, files=two)).status_code == 400
    admin.csrf = (await sign_in(world)).csrf
    assert (await admin.post(path, said="oi")).status_code == 403
