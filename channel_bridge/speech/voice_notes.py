"""From a voice note to its words, and from a reply to a voice note."""

import asyncio
import re
import unicodedata
from typing import Any

import structlog

from channel_bridge.channel import ChannelError, Media, MediaTooLargeError
from channel_bridge.clients.speech import (
    SpeechError,
    SpeechProviders,
    headerless_format,
    max_speech_bytes,
)
from channel_bridge.language import phrases
from channel_bridge.language.spoken import for_the_ear, suits_the_ear
from channel_bridge.messages import Inbound, Reply
from channel_bridge.settings import BridgeSettings
from channel_bridge.speech.audio import AudioTooLongError, CorruptAudioError, decode, to_voice_note
from channel_bridge.speech.shares import Shares
from channel_bridge.trace import Trace
from shared.tenants.speech import Transcriber, Voice, resolve_transcriber, resolve_voice
from shared.tenants.tenant import Tenant
from shared.text.words import clean, fold

log = structlog.get_logger()

_MAX_TRANSCRIPT = 4096
# Each holds a whole note's samples, and keeps a core busy.
_CONVERSIONS_AT_ONCE = 2
# What Whisper writes for noise, learnt from subtitles. "Obrigado." alone may well be real.
_INVENTED = re.compile(r"amara\.org|obrigad[oa] por assistir|inscreva-se no (nosso )?canal")


class UnheardError(Exception):
    """A voice note gave no words. The message is the reply for its sender."""


class VoiceNotes:
    def __init__(self, settings: BridgeSettings, providers: SpeechProviders) -> None:
        self._settings = settings
        self._providers = providers
        self._memory_bytes = max(settings.audio_memory_bytes, settings.max_audio_bytes)
        self._memory = Shares(self._memory_bytes)
        self._conversions = Shares(_CONVERSIONS_AT_ONCE)

    async def hear(
        self, tenant: Tenant, media: Media | None, message: Inbound, trace: Trace
    ) -> str:
        transcriber = resolve_transcriber(tenant, self._settings)
        if transcriber is None or media is None or message.media_id is None:
            raise UnheardError(phrases.CANNOT_HEAR)
        with trace.record("transcription", model=transcriber.model) as detail:
            try:
                text = await self._transcribe(tenant, media, message.media_id, transcriber, detail)
            except (MediaTooLargeError, AudioTooLongError) as error:
                raise UnheardError(
                    phrases.audio_too_long(self._settings.max_audio_seconds)
                ) from error
            except CorruptAudioError as error:
                raise UnheardError(phrases.AUDIO_CORRUPT) from error
            except ChannelError as error:
                log.warning("audio_not_downloaded", reason=error.reason)
                raise UnheardError(phrases.AUDIO_NOT_DOWNLOADED) from error
            except SpeechError as error:
                log.warning("transcription_failed", reason=str(error))
                detail["vendorSaid"] = error.words
                raise UnheardError(phrases.AUDIO_NOT_TRANSCRIBED) from error
            text = unicodedata.normalize("NFC", clean(text[:_MAX_TRANSCRIPT]))
            detail["text"] = text
        if _INVENTED.search(fold(text)) or not any(map(str.isalnum, text)):
            raise UnheardError(phrases.AUDIO_SILENT)
        return text

    async def speak(self, tenant: Tenant, media: Media, reply: Reply, trace: Trace) -> str | None:
        """The uploaded voice note's media id. `None` means that the reply goes as text."""
        voice = resolve_voice(tenant, self._settings)
        if voice is None or reply.options or reply.asks_phone or not suits_the_ear(reply.text):
            return None
        try:
            words = for_the_ear(reply.text)
            with trace.record("synthesis", model=voice.model, text=words) as detail:
                try:
                    return await self._synthesize(tenant, media, voice, words)
                except SpeechError as error:
                    detail["vendorSaid"] = error.words
                    raise
        except Exception:
            # The answer is ready, and no failure to voice it may hold it back.
            log.exception("voice_reply_failed")
            return None

    async def _transcribe(
        self,
        tenant: Tenant,
        media: Media,
        media_id: str,
        transcriber: Transcriber,
        detail: dict[str, Any],
    ) -> str:
        # A file's size is known only once it is here.
        async with self._memory.take(tenant.tenant_id, self._settings.max_audio_bytes) as share:
            audio = await media.download(tenant, media_id)
            self._memory.resize(share, to=len(audio))
            async with self._conversions.take(tenant.tenant_id, 1):
                audio, seconds = await asyncio.to_thread(self._prepare, audio)
            self._memory.resize(share, to=len(audio))
            detail["seconds"] = seconds
            return await self._providers.transcribe(transcriber, audio)

    async def _synthesize(self, tenant: Tenant, media: Media, voice: Voice, words: str) -> str:
        size = min(max_speech_bytes(words), self._memory_bytes)
        # An answer that is ready does not wait behind notes that came later.
        async with self._memory.take(tenant.tenant_id, size, is_urgent=True) as share:
            audio = await self._providers.synthesize(voice, words)
            async with self._conversions.take(tenant.tenant_id, 1, is_urgent=True):
                audio = await asyncio.to_thread(self._convert, audio, voice)
            self._memory.resize(share, to=len(audio))
            return await media.upload_voice(tenant, audio)

    def _prepare(self, data: bytes) -> tuple[bytes, float]:
        """The audio as Ogg, and its length in seconds."""
        sound = decode(data, max_seconds=self._settings.max_audio_seconds)
        if sound.is_silent():
            raise UnheardError(phrases.AUDIO_SILENT)
        # Forwarded audio may be AMR or AAC, which providers do not take.
        ogg = data if data.startswith(b"OggS") else to_voice_note(sound)
        return ogg, sound.seconds

    def _convert(self, data: bytes, voice: Voice) -> bytes:
        max_seconds = self._settings.max_audio_seconds
        sound = decode(data, max_seconds=max_seconds, headerless=headerless_format(voice))
        return to_voice_note(sound)
