"""HTTP tools that follow an API's pages."""

import pytest
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from shared.definitions.http import HttpDefinition
from tests.support.api import open_api
from tests.support.definitions import Definitions
from tests.support.world import in_own_task, open_world

SIZE = 2
ITEMS = {"items": "{response.data.items}"}
WAYS = {
    "page": ({"page": "{page}"}, {"by": "page"}),
    "page_from_zero": ({"index": "{page}"}, {"by": "page", "first": 0}),
    "has_next": ({"page": "{page}"}, {"by": "page", "more": "{response.hasNext}"}),
    "offset": ({"skip": "{offset}"}, {"by": "offset", "total": "{response.total}"}),
    "cursor": ({"skip": "{cursor}"}, {"by": "cursor", "next": "{response.cursor}"}),
    "link_in_body": ({}, {"by": "link", "next": "{response.link}"}),
    "link_in_header": ({}, {"by": "link"}),
    "two_pages": ({"page": "{page}"}, {"by": "page", "more": "{response.hasNext}", "maxPages": 2}),
}


def tool(name, query, paging, **keys):
    request = {"source": "erp", "path": "/itens", "query": query, "paging": ITEMS | paging}
    return {
        "name": name,
        "title": "Itens",
        "description": "Lista os itens.",
        "scope": "erp",
        "http": request | {"result": {"itens": "{response.data.items}"}},
        "outputSchema": {"properties": {"itens": {"items": {"properties": {"n": {}}}}}},
        "chat": {"keywords": [name.replace("_", " ")]},
        **keys,
    }


def catalogue(count):
    async def items(request):
        query = {name: int(value) for name, value in request.query_params.items()}
        start = query.get("skip", SIZE * query.get("index", query.get("page", 1) - 1))
        end = start + SIZE
        link = f"/itens?skip={end}" if end < count else None
        body = {
            "data": {"items": [{"n": n, "secret": "x"} for n in range(count)[start:end]]},
            "hasNext": end < count,
            "total": count,
            "cursor": str(end) if link else "",
            "link": link,
        }
        return JSONResponse(body, headers={"Link": f'<{link}>; rel="next"'} if link else {})

    return Starlette(routes=[Route("/itens", items)])


@pytest.fixture(scope="module")
async def world(stores, tmp_path_factory):
    definitions = Definitions(tmp_path_factory.mktemp("paging") / "tools")
    for name, way in WAYS.items():
        definitions.write(f"{name}.yaml", tool(name, *way))
    limits = {"http_max_pages": 4, "http_max_response_bytes": 2000}
    opening = open_world(
        await stores.new_variables(), tool_definitions_dir=definitions.folder, **limits
    )
    async with in_own_task(opening) as opened:
        yield opened


@pytest.fixture
async def api():
    async with in_own_task(open_api(catalogue(5))) as server:
        yield server


@pytest.fixture
async def company(world, api):
    return await world.company(sources={"erp": api.source(token="chave")})


@pytest.fixture
async def call(world, company):
    token = await company.person_token(scopes=["erp"])
    return lambda name: world.call(token, name)


def found(result):
    return [item["n"] for item in result["itens"]], result["truncated"]


async def test_each_way_gives_every_item_once(api, call):
    for name in list(WAYS)[:-1]:
        api.requests.clear()
        result = await call(name)
        assert (result["itens"], result["truncated"]) == ([{"n": n} for n in range(5)], False), name
        # Only an empty page ends a list that says nothing of its end.
        assert len(api.requests) == (4 if name.startswith("page") else 3), name


async def test_list_that_is_cut_says_so(api, call, company):
    assert found(await call("two_pages")) == ([0, 1, 2, 3], True)
    chat = await company.chat(scopes=["erp"])
    assert (await chat.ask("two pages")).endswith("• n: 3\n… e há mais.")
    api.app = catalogue(100)
    assert found(await call("cursor")) == (list(range(8)), True)
    api.app = catalogue(4)
    assert found(await call("two_pages")) == ([0, 1, 2, 3], False)


async def test_bytes_are_counted_over_all_pages(api, call):
    pages = [{"data": {"items": [{"n": n}]}, "filler": "x" * 900} for n in range(3)]
    api.script.extend(map(JSONResponse, pages))
    assert found(await call("page")) == ([0, 1], True)


async def test_api_that_repeats_its_page_doubles_nothing(api, call):
    api.script.extend([JSONResponse({"data": {"items": [{"n": 1}]}})] * 2)
    assert found(await call("page")) == ([1], True)


async def test_no_item_is_not_found(api, call):
    api.app = catalogue(0)
    assert (await call("page"))["outcome"] == "not_found"


@pytest.mark.parametrize("second", [Response(status_code=500), JSONResponse({"error": "busy"})])
async def test_page_that_fails_gives_no_part_of_the_list(api, call, second):
    api.script.extend([lambda first: first, second])
    assert (await call("has_next")).keys() == {"code", "message"}


async def test_link_to_another_address_is_not_followed(api, call):
    async with open_api() as other:
        api.script.append(JSONResponse({"data": {"items": [{"n": 1}]}, "link": f"{other.url}/x"}))
        assert "not under its own address" in (await call("link_in_body"))["message"]
    assert other.requests == []


@pytest.mark.parametrize(
    ("query", "paging", "keys", "words"),
    [
        ({}, {"by": "page"}, {}, 'must send "{page}"'),
        ({"c": "{cursor}"}, {"by": "cursor"}, {}, "needs `next`"),
        ({}, {"by": "link", "items": "data"}, {}, "items"),
        ({"v": "{only.vendedor}"}, {"by": "link"}, {}, "may drop the restriction"),
        ({}, {"by": "link"}, {"annotations": {"readOnlyHint": False}}, "only a tool that reads"),
    ],
)
def test_paging_that_cannot_work_is_refused_at_load(query, paging, keys, words):
    with pytest.raises(ValidationError, match=words):
        HttpDefinition.model_validate(tool("itens", query, paging, **keys))
