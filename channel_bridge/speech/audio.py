"""Checking and converting audio with PyAV. Everything here blocks: call it in a thread."""

import io
import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

_RATE = 24_000
_BIT_RATE = 24_000
# Containers only. FFmpeg also knows playlists, which would make it open addresses and files.
_FORMATS = "ogg,mp3,aac,amr,mov,wav,flac,matroska,s16le,mulaw,alaw"
# About -40 dB. Transcription models invent words for anything quieter.
_AUDIBLE_PEAK = 330
_SHORTEST_SPEECH_SECONDS = 0.15


class CorruptAudioError(Exception):
    """The bytes are not audio that can be decoded."""


class AudioTooLongError(Exception):
    """It is over the limit in bytes or in seconds."""


@dataclass(frozen=True)
class Sound:
    samples: bytes
    """Mono, 16 bits, at `_RATE`."""

    @property
    def seconds(self) -> float:
        return len(self.samples) / 2 / _RATE

    def is_silent(self) -> bool:
        samples = memoryview(self.samples).cast("h")
        window = _RATE // 50
        peaks = (max(samples[start : start + window]) for start in range(0, len(samples), window))
        audible = (peak for peak in peaks if peak > _AUDIBLE_PEAK)
        enough = math.ceil(_SHORTEST_SPEECH_SECONDS * _RATE / window)
        return len(list(islice(audible, enough))) < enough


def silence() -> Sound:
    """One second of it."""
    return Sound(bytes(2 * _RATE))


def decode(data: bytes, *, max_seconds: float, headerless: tuple[str, int] | None = None) -> Sound:
    """Stops at `max_seconds`, whatever the header claims. `headerless` is a format and its rate."""
    import av

    name = None
    options = {"format_whitelist": _FORMATS}
    if headerless:
        name, rate = headerless
        options["sample_rate"] = str(rate)
    resampler = av.AudioResampler("s16", "mono", _RATE)
    samples = io.BytesIO()
    seconds = Fraction()
    try:
        with av.open(io.BytesIO(data), "r", name, container_options=options) as container:
            for frame in container.decode(audio=0):
                # Before resampling, which makes gigabytes of one frame at a very low rate.
                seconds += Fraction(frame.samples, frame.sample_rate)
                if seconds > max_seconds:
                    raise AudioTooLongError
                for part in resampler.resample(frame):
                    samples.write(bytes(part.planes[0])[: part.samples * 2])
    except (av.FFmpegError, IndexError, ValueError, OSError, ZeroDivisionError) as error:
        raise CorruptAudioError from error
    if not samples.tell():
        raise CorruptAudioError
    return Sound(samples.getvalue())


def to_voice_note(sound: Sound) -> bytes:
    """Mono Opus in Ogg, which is what phones play as a voice note."""
    import av

    output = io.BytesIO()
    with av.open(output, "w", "ogg") as container:
        stream = container.add_stream("libopus", _RATE, {"compression_level": "3"}, layout="mono")
        stream.bit_rate = _BIT_RATE
        # A second at a time, since the encoder makes several copies of what it is given.
        for start in range(0, len(sound.samples), 2 * _RATE):
            second = sound.samples[start : start + 2 * _RATE]
            frame = av.AudioFrame("s16", "mono", len(second) // 2, align=1)
            frame.planes[0].update(second)
            frame.sample_rate = _RATE
            frame.pts = start // 2
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return output.getvalue()
