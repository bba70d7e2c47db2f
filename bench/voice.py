"""Measures a worker's peak memory while 60 long voice notes arrive at once.

Run `python -m bench.voice`, on Linux. Exits 1 if the worker passes 400 MB, or a note goes unheard.
"""

import asyncio
import io
import random
import time
from pathlib import Path

import av
import click
import httpx2
import uvloop
from starlette.responses import Response

from bench.lab import SECRET, open_lab
from bench.sites import new_site, new_warehouse, number_of, phone_of, tenant
from channel_bridge.simulator.deliveries import Deliveries
from channel_bridge.simulator.graph_api import Account, GraphStandIn
from channel_bridge.simulator.handsets import Handset
from shared.process.logs import silence_logs
from shared.web.serving import listen, local_url, serving
from tests.support.speech_server import SpeechServer, sound

MAX_MEGABYTES = 400
SECONDS = 295
PROVIDER_SECONDS = 2

_RATE = 48_000


def long_note(container: str, codec: str, bit_rate: int) -> bytes:
    """Noise, which no codec can make smaller than its bit rate."""
    second = random.Random(1).randbytes(4 * _RATE)
    output = io.BytesIO()
    with av.open(output, "w", container) as file:
        options = {"vbr": "off", "compression_level": "0"} if codec == "libopus" else {}
        stream = file.add_stream(codec, _RATE, options, layout="stereo")
        stream.bit_rate = bit_rate
        frame = av.AudioFrame("s16", "stereo", _RATE, align=1)
        frame.planes[0].update(second)
        frame.sample_rate = _RATE
        # Repeating one packet is far quicker than encoding minutes.
        model = stream.encode(frame)[-1]
        for pts in range(0, SECONDS * _RATE, model.duration):
            packet = av.Packet(bytes(model))
            packet.stream = stream
            packet.time_base = model.time_base
            packet.pts = packet.dts = pts
            packet.duration = model.duration
            file.mux(packet)
    return output.getvalue()


def peak_megabytes(pid: int) -> float:
    status = Path("/proc", str(pid), "status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


async def find_account(number: str) -> Account | None:
    """The stand-in also asks about media ids, which are longer."""
    return Account(SECRET, SECRET) if len(number) == len(number_of(0)) else None


def phone(meta: GraphStandIn, tenant_index: int, person: int) -> Handset:
    wa_id = phone_of(tenant_index, person)
    return meta.handset(number_of(tenant_index), name="Pessoa", wa_id=wa_id)


async def seconds_to_reply(meta: GraphStandIn, sender: Handset, note: bytes | None) -> float:
    """To a voice note, which must get one back, or with `None` to a text."""
    began = time.perf_counter()
    if note:
        file = meta.files.add(sender.phone_number_id, note, "audio/ogg")
        await meta.say(sender, "audio", file.describe())
    else:
        await meta.say(sender, "text", {"body": "pedido 1"})
    reply = await sender.replies.get()
    if note and "audio" not in reply:
        raise click.ClickException(f"A voice note was answered with {reply}")
    return time.perf_counter() - began


def audio_settings(speech: SpeechServer, provider: str) -> dict[str, object]:
    if provider == "openai-compatible":
        return speech.settings()
    return speech.settings(
        provider=provider, voiceId="voz", sttBaseUrl=f"{speech.url}/v1", sttApiKey=SECRET
    )


async def measure(count: int, tenant_count: int, provider: str) -> float:
    # Ogg goes to the provider as it is, and MP3 is converted first.
    largest = [long_note("ogg", "libopus", 448_000)] * 8 + [
        long_note("mp3", "libmp3lame", 320_000)
    ] * 2
    notes = largest + [long_note("ogg", "libopus", 24_000)] * 50
    speech = SpeechServer()
    speech.heard = "pedido 1"
    speech.delay = PROVIDER_SECONDS
    speech.synthesis = Response(sound(45), media_type="audio/wav")
    async with open_lab() as lab, httpx2.AsyncClient(timeout=60, trust_env=False) as http:
        with listen("127.0.0.1", 0) as listener:
            speech.url = local_url(listener)
            warehouse = await new_warehouse(lab, "warehouse", orders=100)
            llm = audio_settings(speech, provider)
            tenants = [tenant(index, warehouse, llm=llm) for index in range(tenant_count + 1)]
            site = await new_site(lab, "voice", tenants, people=count + 1, tools=1)
            site = site.with_settings(META_GRAPH_BASE_URL=speech.url)
            worker = site.start_worker(await site.serve("server"))
            ingress = await site.serve("ingress")
            meta = GraphStandIn(Deliveries(http, f"{ingress.url}/meta/webhook"), find_account)
            async with serving([*speech.routes, *meta.routes], listener):
                await seconds_to_reply(meta, phone(meta, 0, 0), sound())
                click.echo(f"After one short note: {peak_megabytes(worker.pid):.0f} MB")
                senders = [phone(meta, 1 + n % tenant_count, n) for n in range(count)]
                flood = asyncio.gather(
                    *(
                        seconds_to_reply(meta, sender, notes[n % len(notes)])
                        for n, sender in enumerate(senders)
                    )
                )
                await asyncio.sleep(5)
                text = await seconds_to_reply(meta, phone(meta, 1, count), None)
                other = await seconds_to_reply(meta, phone(meta, 0, 0), sound())
                click.echo(f"Meanwhile: a text {text:.1f} s, another tenant's note {other:.1f} s")
                size = len(notes[0]) / 1e6
                click.echo(f"{count} notes of up to {size:.1f} MB in {max(await flood):.0f} s")
                await meta.deliveries.close()
                return peak_megabytes(worker.pid)


@click.command()
@click.option("--notes", default=60)
@click.option("--tenants", default=6, help="How many tenants the notes come from.")
@click.option(
    "--provider",
    type=click.Choice(["elevenlabs", "openai-compatible"]),
    default="elevenlabs",
    help="Who speaks the replies. With ElevenLabs the worker loads both SDKs.",
)
def main(notes: int, tenants: int, provider: str) -> None:
    silence_logs()
    peak = uvloop.run(measure(notes, tenants, provider))
    click.echo(f"The worker's peak: {peak:.0f} MB")
    if peak > MAX_MEGABYTES:
        raise click.ClickException(f"That is over {MAX_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
