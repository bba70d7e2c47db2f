"""The other tests lean on the Graph stand-in to refuse what Meta refuses."""

import io

import pytest
from PIL import Image

from channel_bridge.simulator.deliveries import webhook_body
from channel_bridge.simulator.limits import MetaError
from channel_bridge.simulator.media import Files


def buttons(*titles, text="?"):
    action = {
        "buttons": [
            {"type": "reply", "reply": {"id": str(n), "title": t}} for n, t in enumerate(titles)
        ]
    }
    return {
        "type": "interactive",
        "interactive": {"type": "button", "body": {"text": text}, "action": action},
    }


def rows(count, title="x"):
    action = {
        "button": "Ver",
        "sections": [
            {"title": "Opções", "rows": [{"id": str(n), "title": title} for n in range(count)]}
        ],
    }
    return {
        "type": "interactive",
        "interactive": {"type": "list", "body": {"text": "?"}, "action": action},
    }


@pytest.fixture
def phone(company):
    handset = company.phone("5511999990001").handset
    handset.compose("text", {"body": "oi"})
    return handset


@pytest.fixture
def send(world, company, phone):
    async def send(token=company.tenant["accessToken"], **fields):
        response = await world.http.post(
            f"{world.settings.meta_graph_base_url}/v26.0/{company.number}/messages",
            headers={"Authorization": f"Bearer {token}"},
            json={
                "messaging_product": "whatsapp",
                "to": phone.wa_id,
                "text": {"body": "olá"},
                **fields,
            },
        )
        return response.status_code, response.json().get("error", {}).get("code")

    return send


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"text": {"body": "x" * 4096}}, (200, None)),
        ({"text": {"body": "x" * 4097}}, (400, 100)),
        ({"text": {"body": "😀" * 2049}}, (400, 100)),
        ({"text": {"body": ""}}, (400, 100)),
        ({"token": "vencido"}, (401, 190)),
        ({"to": "551199990001"}, (400, 131026)),
        ({"biz_opaque_callback_data": "x" * 513}, (400, 100)),
        (buttons("a", "b", "c" * 20), (200, None)),
        (buttons("a", "b", "c", "d"), (400, 131009)),
        (buttons("a", "a"), (400, 131009)),
        (buttons("a" * 21), (400, 131009)),
        (buttons("a", text="x" * 1025), (400, 131009)),
        (rows(10), (200, None)),
        (rows(11), (400, 131009)),
        (rows(1, "x" * 25), (400, 131009)),
    ],
)
async def test_limits_have_metas_codes(send, fields, expected):
    assert await send(**fields) == expected


async def test_window_closes_after_24_hours(send, phone):
    phone.window_opened_at -= 24 * 3600 + 1
    assert await send() == (400, 131047)


async def test_burst_to_one_user_is_throttled(send):
    outcomes = [await send() for _ in range(50)]
    assert (set(outcomes[:45]), outcomes[-1]) == ({(200, None)}, (400, 131056))


def test_webhooks_are_escaped_as_metas_are():
    assert rb'"p\u00e3o \/ \u0040"' in webhook_body([{"body": "pão / @"}])


def png(mode):
    output = io.BytesIO()
    Image.new(mode, (4, 4)).save(output, "PNG")
    return output.getvalue()


@pytest.mark.parametrize(
    ("data", "mime_type"),
    [(b"a;b", "text/csv"), (b"", "image/png"), (bytes(5 * 2**20 + 1), "image/png")],
    ids=["unlisted", "empty", "large"],
)
def test_upload_must_have_a_listed_type_and_its_size(data, mime_type):
    with pytest.raises(MetaError):
        Files().upload("1", data, mime_type, "a")


@pytest.mark.parametrize(
    ("kind", "mode", "arrives"), [("image", "RGB", 1), ("image", "P", 0), ("document", "RGB", 0)]
)
async def test_unsuitable_file_is_accepted_and_never_arrives(
    world, phone, send, kind, mode, arrives
):
    file = world.meta.files.upload(phone.phone_number_id, png(mode), "image/png", "a.png")
    assert await send(type=kind, **{kind: {"id": file.id}}) == (200, None)
    assert phone.replies.qsize() == arrives


async def test_file_must_be_the_numbers_own_and_its_caption_short(world, phone, send):
    own = world.meta.files.upload(phone.phone_number_id, png("RGB"), "image/png", "a.png")
    foreign = world.meta.files.upload("1", png("RGB"), "image/png", "a.png")
    assert await send(type="image", image={"id": foreign.id}) == (400, 100)
    assert await send(type="image", image={"id": own.id, "caption": "x" * 1025}) == (400, 100)
