import asyncio
import io
import tracemalloc
import wave

import httpx2
import pytest
from starlette.responses import JSONResponse, PlainTextResponse, Response

from channel_bridge.channels.whatsapp.media import may_receive_token
from channel_bridge.language import phrases
from channel_bridge.settings import BridgeSettings
from channel_bridge.simulator.graph_api import Mishap
from channel_bridge.simulator.limits import MetaError
from channel_bridge.speech.audio import AudioTooLongError, decode
from tests.support.speech_server import sound, voice_note
from tests.support.waiting import eventually
from tests.support.warehouse import stock


@pytest.fixture
async def company(world, speech):
    return await world.company(llm=speech.settings())


async def hear_back(chat):
    """The voice note that comes back."""
    await chat.speak(voice_note())
    audio = (await chat.receive())["audio"]
    file = chat.world.meta.files.get(audio["id"])
    assert (audio["voice"], file.is_voice_note, file.mime_type) == (True, True, "audio/ogg")
    assert decode(file.data, max_seconds=5).seconds == pytest.approx(1, abs=0.1)
    return file


async def test_voice_note_gets_one_voice_note_written_for_the_ear(world, speech, warehouse):
    await warehouse.load(stock_daily_summary=[stock(on_hand=1240, value="15300.5")])
    llm = speech.settings(
        sttModel="ouvido", ttsModel="boca", ttsVoice="nova", ttsInstructions="Calma."
    )
    chat = await (await world.company(llm=llm, wms=warehouse.source)).chat()
    speech.heard = "Como está o estoque?"
    await hear_back(chat)
    assert await chat.remaining_replies() == []

    [upload] = speech.uploads
    [spoken] = speech.spoken
    assert (upload["file"], upload["model"], upload["language"]) == (voice_note(), "ouvido", "pt")
    assert (spoken["model"], spoken["voice"], spoken["instructions"]) == ("boca", "nova", "Calma.")
    assert "Em estoque: mil duzentas e quarenta unidades." in spoken["input"]
    assert "quinze mil e trezentos reais e cinquenta centavos" in spoken["input"]
    assert not set("*_/$") & set(spoken["input"])


async def test_text_gets_text(chat, speech):
    assert "Em estoque" in await chat.ask("estoque")
    assert speech.spoken == []


async def test_choices_and_long_lists_go_as_text_and_a_spoken_code_answers_them(company, speech):
    chat = await company.chat(branchIds=["SP01", "RJ02"])
    await chat.speak(voice_note())
    assert (await chat.reply(), chat.titles) == ("De qual filial?", ["SP01", "RJ02"])
    speech.heard = "RJ zero dois."
    await hear_back(chat)
    assert "Filial RJ02" in speech.spoken[0]["input"]
    speech.heard = "Ajuda."
    await chat.speak(voice_note())
    assert "Você pode me pedir" in await chat.reply()


async def test_voice_replies_can_be_switched_off(new_world, speech):
    world = await new_world(wa_voice_reply_enabled=False)
    chat = await (await world.company(llm=speech.settings())).chat()
    await chat.speak(voice_note())
    assert "Em estoque" in await chat.reply()


@pytest.mark.parametrize("output", ["mp3_44100_128", "pcm_16000"])
async def test_elevenlabs_speaks_while_another_provider_hears(world, speech, output, monkeypatch):
    monkeypatch.setenv("ELEVENLABS_API_KEY", "segredo-global")
    llm = speech.settings(
        provider="elevenlabs",
        apiKey="xi-chave",
        voiceId="voz1",
        modelId="eleven_v3",
        outputFormat=output,
        stability=0.45,
        style=0,
        speakerBoost=True,
        sttBaseUrl=f"{speech.url}/stt",
        sttApiKey="sk-stt",
        sttModel="gpt-transcribe",
    )
    await hear_back(await (await world.company(llm=llm)).chat())
    [upload] = speech.uploads
    [spoken] = speech.spoken
    assert (upload["path"], upload["key"], upload["languages[]"]) == (
        "/stt/audio/transcriptions",
        "sk-stt",
        "pt",
    )
    assert spoken.pop("text").startswith("Estoque. Filial SP01")
    assert spoken == {
        "path": "/v1/text-to-speech/voz1",
        "key": "xi-chave",
        "model_id": "eleven_v3",
        "output_format": output,
        "voice_settings": {"stability": 0.45, "style": 0, "use_speaker_boost": True},
    }


@pytest.mark.parametrize(
    "failure", ["synthesis", "not audio", "too large", "upload", "send", "later status"]
)
async def test_any_failure_to_voice_the_reply_sends_it_as_text_once(world, chat, speech, failure):
    number = chat.company.number
    match failure:
        case "synthesis":
            speech.synthesis = Response(status_code=500)
        case "not audio":
            speech.synthesis = JSONResponse({"error": "sem crédito"})
        case "too large":
            speech.synthesis = Response(sound(150))
        case "upload":
            world.meta.upload_errors[number].append(MetaError(131053))
        case "send":
            world.meta.mishaps[number].append(Mishap(refuse=MetaError(131053)))
        case "later status":
            world.meta.mishaps[number].append(Mishap(fail_later=131053))
    await chat.speak(voice_note())
    assert "Em estoque: " in await chat.reply()
    assert await chat.remaining_replies() == []


async def test_other_formats_are_converted_and_plain_text_transcripts_read(chat, speech):
    speech.transcription = PlainTextResponse("ajuda\n")
    await chat.speak(sound())
    assert "Você pode me pedir" in await chat.reply()


@pytest.mark.parametrize(
    ("data", "reply"),
    [
        (lambda: voice_note(volume=20), phrases.AUDIO_SILENT),
        (lambda: b"OggS" + b"lixo" * 100, phrases.AUDIO_CORRUPT),
        (lambda: b"", phrases.AUDIO_CORRUPT),
        (lambda: b"ffconcat version 1.0\nfile outro.ogg\n", phrases.AUDIO_CORRUPT),
        (lambda: b"x" * (16 * 2**20 + 1), phrases.audio_too_long(300)),
    ],
    ids=["silence", "corrupt", "empty", "playlist", "too big"],
)
async def test_unusable_audio_gets_its_own_reply_and_costs_no_transcription(
    chat, speech, data, reply
):
    await chat.speak(data())
    assert (await chat.reply(), speech.uploads) == (reply, [])


async def test_over_long_audio_and_slow_transcription(new_world, speech):
    world = await new_world(max_audio_seconds=2, audio_timeout_ms=1000)
    chat = await (await world.company(llm=speech.settings())).chat()
    await chat.speak(voice_note(3))
    assert await chat.reply() == "O áudio é longo demais. Mande um de até 2 s, ou escreva."
    speech.delay = 2
    await chat.speak(voice_note())
    assert await chat.reply() == phrases.AUDIO_NOT_TRANSCRIBED


@pytest.mark.parametrize(
    ("response", "reply"),
    [
        (Response(status_code=500), phrases.AUDIO_NOT_TRANSCRIBED),
        (Response("<html>", media_type="text/html"), phrases.AUDIO_NOT_TRANSCRIBED),
        (JSONResponse({"text": None}), phrases.AUDIO_NOT_TRANSCRIBED),
        (JSONResponse({"text": " ... "}), phrases.AUDIO_SILENT),
        (JSONResponse({"text": "Legendas pela comunidade Amara.org"}), phrases.AUDIO_SILENT),
    ],
)
async def test_failed_or_invented_transcript(chat, speech, response, reply):
    speech.transcription = response
    await chat.speak(voice_note())
    assert await chat.reply() == reply


async def test_notes_beyond_the_memory_wait_and_hold_up_no_text_and_no_other_tenant(
    new_world, speech
):
    size = len(voice_note())
    world = await new_world(
        max_audio_bytes=size, audio_memory_bytes=4 * size, wa_voice_reply_enabled=False
    )
    company = await world.company(llm=speech.settings(apiKey="lento"))
    other = await (await world.company(llm=speech.settings())).chat()
    writer, *speakers = [await company.chat() for _ in range(11)]
    speech.stalled["lento"] = asyncio.Event()
    try:
        for chat in speakers:
            await chat.speak(voice_note())
        await eventually(lambda: len(speech.uploads) >= 2)
        assert "Em estoque" in await writer.ask("estoque")
        await other.speak(voice_note())
        assert "Em estoque" in await other.reply()
        assert [upload["key"] for upload in speech.uploads] == ["lento", "lento", "sk-audio"]
    finally:
        speech.stalled["lento"].set()
    for chat in speakers:
        assert "Em estoque" in await chat.reply()


def test_hours_of_audio_in_a_small_file_are_refused_before_they_fill_the_memory():
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((1, 2, 4, 0, "NONE", ""))
        file.writeframes(bytes(100_000))
    decode(voice_note(), max_seconds=5)
    tracemalloc.start()
    try:
        with pytest.raises(AudioTooLongError):
            decode(data.getvalue(), max_seconds=5)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 2**20


async def test_media_that_meta_no_longer_has(chat):
    await chat.send("audio", {"id": "../123"})
    assert await chat.reply() == phrases.AUDIO_NOT_DOWNLOADED


async def test_stranger_costs_no_transcription_and_no_provider_means_text_only(
    world, company, speech
):
    stranger = company.phone("5511900002222")
    await stranger.speak(voice_note())
    assert (await stranger.reply(), speech.uploads) == (phrases.NO_ACCESS, [])
    deaf = await (await world.company(llm={"audio": {"provider": "disabled"}})).chat()
    await deaf.speak(voice_note())
    assert await deaf.reply() == phrases.CANNOT_HEAR


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://lookaside.fbsbx.com/whatsapp_business/attachments/?mid=1", True),
        ("https://scontent.xx.fbcdn.net/a", True),
        ("http://127.0.0.1:9000/attachments/1", True),
        ("http://127.0.0.1:9001/attachments/1", False),
        ("http://lookaside.fbsbx.com/a", False),
        ("https://lookaside.fbsbx.com:8443/a", False),
        ("https://lookaside.fbsbx.com.outro.example/a", False),
        ("https://lookaside.fbsbx.com@outro.example/a", False),
        ("https://naofbcdn.net/a", False),
    ],
)
def test_token_goes_only_to_allowed_hosts(url, allowed):
    graph = httpx2.URL("http://127.0.0.1:9000")
    assert may_receive_token(httpx2.URL(url), graph, BridgeSettings().meta_media_hosts) == allowed


async def test_download_follows_a_redirect_only_to_an_allowed_host(world, chat, speech):
    files = world.meta.files
    graph = world.settings.meta_graph_base_url

    async def speak_by_way_of(root):
        moved, real = (files.add(chat.company.number, voice_note(), "audio/ogg") for _ in range(2))
        world.meta.media_redirects[moved.id] = f"{root}/attachments/{real.id}"
        await chat.send("audio", {**moved.describe(), "voice": True})
        return await chat.receive()

    assert (await speak_by_way_of(graph))["type"] == "audio"
    # The same stand-in, by a name that is not on the list.
    refused = await speak_by_way_of(graph.replace("127.0.0.1", "localhost"))
    assert refused["text"]["body"] == phrases.AUDIO_NOT_DOWNLOADED
