"""Checks of one tenant's outside services, each with the smallest real request."""

import asyncio
from collections.abc import Awaitable
from contextlib import aclosing

import httpx2

from channel_bridge.channel import ChannelError, Remedy
from channel_bridge.channels.whatsapp.graph_api import Graph
from channel_bridge.cli.templates import examine_templates
from channel_bridge.clients.llm import ChatModels, ModelError
from channel_bridge.clients.openai_sdk import OpenAIClients
from channel_bridge.clients.speech import SpeechError, SpeechProviders, headerless_format
from channel_bridge.speech.audio import CorruptAudioError, decode, silence, to_voice_note
from guarita.doctor.findings import Finding
from guarita.settings import StackSettings
from shared.db.store import Store
from shared.identities import WHATSAPP
from shared.tenants.llm import Endpoint, resolve_mode, resolve_model
from shared.tenants.speech import Voice, resolve_transcriber, resolve_voice
from shared.tenants.tenant import Tenant

_FIX_ACCESS = (
    "Make a permanent system-user token with whatsapp_business_messaging for this number, "
    "and set it as the tenant's `accessToken`."
)


class Providers:
    def __init__(
        self, settings: StackSettings, store: Store, http: httpx2.AsyncClient, tenant: Tenant
    ) -> None:
        self._store = store
        self._settings = settings
        self._http = http
        self._tenant = tenant
        self._clients = OpenAIClients(http)

    async def check(self) -> list[Finding]:
        if not self._tenant.phone_number_id:
            return [Finding("skipped", "WhatsApp", "no phoneNumberId"), await self._model()]
        meta = await self._meta()
        templates = await self._templates() if meta.verdict == "ok" else []
        return [meta, *templates, await self._model(), *await self._speech()]

    async def _templates(self) -> list[Finding]:
        if not self._tenant.subscriptions.enabled:
            return []
        findings = []
        async for each in examine_templates(self._store, self._settings, self._http, self._tenant):
            subject = f"template {each.name}"
            if each.can_send and not each.fix:
                findings.append(Finding("ok", subject, each.detail))
            elif each.can_send or each.is_in_review:
                findings.append(Finding("warning", subject, each.detail, each.fix))
            else:
                findings.append(Finding("FAILED", subject, each.detail, each.fix))
        return findings

    async def _meta(self) -> Finding:
        tenant = self._tenant
        graph = Graph(self._http, self._settings)
        if not (tenant.app_secret or self._settings.meta_app_secret):
            fix = "Set the tenant's `appSecret`, or META_APP_SECRET."
            return Finding("FAILED", "Meta", "no app secret, so every webhook is refused", fix)
        try:
            await graph.request(tenant, "GET", str(tenant.phone_number_id))
        except ChannelError as error:
            fix = {
                Remedy.FIX_TENANT: _FIX_ACCESS,
                Remedy.GIVE_UP: "Check `phoneNumberId`: it is Meta's id, and not the phone itself.",
            }.get(error.remedy, f"Check that this machine reaches {graph.base_url(tenant)}.")
            return Finding("FAILED", "Meta token", f"error {error.reason}", fix)
        return Finding("ok", "Meta token")

    async def _model(self) -> Finding:
        settings = self._settings
        if resolve_mode(self._tenant, settings, channel=WHATSAPP) == "rule-engine":
            return Finding("skipped", "model", "the mode is rule-engine")
        model = resolve_model(self._tenant, settings)
        if model is None:
            fix = "Set `llm.model` or LLM_MODEL. Until then it answers by rule."
            return Finding("FAILED", "model", "the mode needs one, and none is set", fix)
        models = ChatModels(self._clients)
        await models.prepare(model)
        question = [{"role": "user", "content": "Responda só: ok"}]
        request = asyncio.wait_for(
            models.complete(model, question, []), settings.llm_timeout_ms / 1000
        )
        return await _attempt(f"model {model.name}", request, model.endpoint, "`llm` or LLM_*")

    async def _speech(self) -> list[Finding]:
        transcriber = resolve_transcriber(self._tenant, self._settings)
        voice = resolve_voice(self._tenant, self._settings)
        timeout_seconds = self._settings.audio_timeout_ms / 1000
        where = "`llm.audio` or AUDIO_*"
        findings = []
        async with aclosing(
            SpeechProviders(self._clients, timeout_seconds=timeout_seconds)
        ) as speech:
            if transcriber:
                subject = f"transcription {transcriber.model}"
                heard = speech.transcribe(transcriber, to_voice_note(silence()))
                findings.append(await _attempt(subject, heard, transcriber.endpoint, where))
            if voice:
                said = _say(speech, voice)
                findings.append(await _attempt(f"voice {voice.model}", said, voice.endpoint, where))
        return findings or [Finding("skipped", "speech", "not set up")]


async def _say(speech: SpeechProviders, voice: Voice) -> None:
    data = await speech.synthesize(voice, "Teste.")
    decode(data, max_seconds=600, headerless=headerless_format(voice))


async def _attempt(subject: str, request: Awaitable[object], at: Endpoint, where: str) -> Finding:
    try:
        await request
    except (ModelError, SpeechError, CorruptAudioError, TimeoutError) as error:
        status = getattr(error.__cause__, "status_code", None)
        fixes = {
            401: f"Correct the API key in {where}.",
            403: f"Give the API key in {where} access to this model.",
            404: f"Correct the model's name or the base URL in {where}.",
            429: "The account is out of credit or over its rate. See the provider's console.",
        }
        fix = fixes.get(status or 0, f"Check the base URL and model in {where}, and that it is up.")
        reason = f"HTTP {status}" if status else str(error) or type(error).__name__
        return Finding("FAILED", subject, f"{reason} from {httpx2.URL(at.base_url).host}", fix)
    return Finding("ok", subject)
