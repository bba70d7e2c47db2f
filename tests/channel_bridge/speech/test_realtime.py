import pytest

from channel_bridge.speech.audio import decode
from tests.support.realtime_server import KEY, open_realtime_server
from tests.support.speech_server import voice_note
from tests.support.world import in_own_task

MODEL = "gpt-realtime-2.1-mini"


@pytest.fixture
async def realtime():
    async with in_own_task(open_realtime_server()) as server:
        yield server


@pytest.fixture
def speak_to(world, speech, realtime):
    async def speak(**fields):
        hearing = {"sttBaseUrl": f"{speech.url}/v1", "sttApiKey": "sk-audio"}
        audio = {"baseUrl": realtime.url, "apiKey": KEY, "ttsModel": MODEL} | hearing | fields
        chat = await (await world.company(llm={"audio": audio})).chat()
        await chat.speak(voice_note())
        return chat

    return speak


async def test_reply_is_read_aloud_in_the_nearest_voice(world, realtime, speak_to):
    realtime.says = lambda text: text.upper().replace(":", ",")
    chat = await speak_to(ttsVoice="nova", ttsInstructions="Calma.")
    file = world.meta.files.get((await chat.receive())["audio"]["id"])
    assert file.is_voice_note
    assert decode(file.data, max_seconds=5).seconds == pytest.approx(1, abs=0.1)
    [request] = realtime.requests
    assert (request["model"], request["audio"]["output"]["voice"]) == (MODEL, "marin")
    assert request["instructions"].endswith("Calma.")


@pytest.mark.parametrize(
    ("server", "audio", "said"),
    [
        ({"says": lambda text: text.replace("mil", "cem")}, {}, "word for word"),
        ({"says": lambda text: f"Claro! {text}"}, {}, "word for word"),
        ({"status": "incomplete"}, {}, "incomplete"),
        ({"status": None}, {}, "closed"),
        ({}, {"ttsVoice": "ninguem"}, "Bad voice"),
        ({}, {"apiKey": "sk-errada"}, "401"),
    ],
)
async def test_reply_that_is_not_read_whole_goes_as_text(realtime, speak_to, server, audio, said):
    vars(realtime).update(server)
    chat = await speak_to(**audio)
    assert "Em estoque" in await chat.reply()
    [step] = await chat.trace("synthesis")
    assert said in step["vendorSaid"]
