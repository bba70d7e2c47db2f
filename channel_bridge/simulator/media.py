"""The files that the Graph stand-in holds, and Meta's rules for media."""

import hashlib
import secrets
from dataclasses import dataclass
from typing import Any

from channel_bridge.simulator.limits import MetaError

MAX_AUDIO_BYTES = 16 * 2**20

_AUDIO_TYPES = ("audio/aac", "audio/amr", "audio/mpeg", "audio/mp4", "audio/ogg")
_IMAGE_TYPES = ("image/jpeg", "image/png")
_OFFICE = "application/vnd.openxmlformats-officedocument"
_DOCUMENT_TYPES = (
    "text/plain",
    "application/pdf",
    "application/msword",
    "application/vnd.ms-excel",
    "application/vnd.ms-powerpoint",
    f"{_OFFICE}.presentationml.presentation",
    f"{_OFFICE}.spreadsheetml.sheet",
    f"{_OFFICE}.wordprocessingml.document",
)
_MAX_BYTES = {
    **dict.fromkeys(_AUDIO_TYPES, MAX_AUDIO_BYTES),
    **dict.fromkeys(_IMAGE_TYPES, 5 * 2**20),
    **dict.fromkeys(_DOCUMENT_TYPES, 100 * 2**20),
}
# A PNG's bit depth and colour type.
_RGB_OR_RGBA = (b"\x08\x02", b"\x08\x06")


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

    @property
    def is_image(self) -> bool:
        """A JPEG, or a PNG of 8-bit RGB or RGBA, as its type says."""
        if self.mime_type == "image/jpeg":
            return self.data.startswith(b"\xff\xd8\xff")
        is_png = self.mime_type == "image/png" and self.data.startswith(b"\x89PNG\r\n\x1a\n")
        return is_png and self.data[24:26] in _RGB_OR_RGBA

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
        limit = _MAX_BYTES.get(mime_type.partition(";")[0])
        if limit is None:
            raise MetaError(100, f"file must be one of {', '.join(_MAX_BYTES)}.")
        if not 0 < len(data) <= limit:
            raise MetaError(100, f"A file of {mime_type} must have 1 to {limit} bytes.")
        return self.add(number, data, mime_type, name)

    def get(self, media_id: str) -> File:
        if media_id not in self._files:
            raise MetaError(100, "No media has this id.", subcode=33)
        return self._files[media_id]

    def is_deliverable(self, number: str, message: dict[str, Any]) -> bool:
        """Meta accepts a message whose file does not suit it, and fails it later."""
        kind = message.get("type")
        if kind not in ("audio", "image", "document"):
            return True
        file = self.get(message[kind]["id"])
        if file.phone_number_id != number:
            raise MetaError(100, "This media belongs to another number.")
        if kind == "audio":
            return file.is_voice_note or not message[kind].get("voice")
        return file.is_image if kind == "image" else file.mime_type in _DOCUMENT_TYPES
