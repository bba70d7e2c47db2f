"""The files that the Graph stand-in holds, and Meta's rules for audio."""

import hashlib
import secrets
from dataclasses import dataclass

from channel_bridge.simulator.limits import MetaError

MAX_AUDIO_BYTES = 16 * 2**20

_AUDIO_TYPES = ("audio/aac", "audio/amr", "audio/mpeg", "audio/mp4", "audio/ogg")


@dataclass(frozen=True)
class File:
    id: str
    phone_number_id: str
    data: bytes
    mime_type: str
    name: str

    @property
    def is_voice_note(self) -> bool:
        """Mono Opus in Ogg, named as such. Meta takes other uploads and fails them later."""
        is_ogg = self.data.startswith(b"OggS") and self.name.endswith(".ogg")
        is_opus = self.data[28:36] == b"OpusHead"
        is_mono = self.data[37:38] == b"\x01"
        return is_ogg and is_opus and is_mono

    def describe(self) -> dict[str, object]:
        digest = hashlib.sha256(self.data).hexdigest()
        return {"id": self.id, "mime_type": self.mime_type, "sha256": digest}


class Files:
    def __init__(self) -> None:
        self._files: dict[str, File] = {}

    def add(self, number: str, data: bytes, mime_type: str, name: str = "audio.ogg") -> File:
        file = File(str(10**15 + secrets.randbelow(10**15)), number, data, mime_type, name)
        self._files[file.id] = file
        return file

    def upload(self, number: str, data: bytes, mime_type: str, name: str) -> File:
        if mime_type.partition(";")[0] not in _AUDIO_TYPES or len(data) > MAX_AUDIO_BYTES:
            raise MetaError(100, f"file must be at most 16 MB of {', '.join(_AUDIO_TYPES)}.")
        return self.add(number, data, mime_type, name)

    def get(self, media_id: str) -> File:
        if media_id not in self._files:
            raise MetaError(100, "No media has this id.")
        return self._files[media_id]
