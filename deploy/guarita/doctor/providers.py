"""Checks of one tenant's outside services, each with the smallest real request."""

import asyncio
from collections.abc import Awaitable, Sequence
from contextlib import aclosing
from datetime import date

import httpx2

from channel_bridge.assistant.model.prompts import function_for
from channel_bridge.assistant.model.toolbox import sample_of
from channel_bridge.channels.whatsapp.graph_api import Graph
from channel_bridge.cli.templates import examine_templates
from channel_bridge.clients.llm import ChatModels, ModelError
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.clients.openai_sdk import OpenAIClients
from channel_bridge.clients.speech import SpeechError, SpeechProviders, headerless_format
from channel_bridge.speech.audio import CorruptAudioError, decode, silence, to_voice_note
from guarita.doctor.findings import Finding
from guarita.doctor.meta import check_number, check_token
from guarita.doctor.retirements import retirement_of
from guarita.settings import StackSettings
from mcp_server.tools.tool import Tool
from shared.db.store import Store
from shared.identities import WHATSAPP
from shared.tenants.llm import Endpoint, resolve_mode, resolve_model
from shared.tenants.speech import Voice, resolve_transcriber, resolve_voice
from shared.tenants.tenant import Tenant

_PROBE = [
    {"role": "system", "content": "Você é um assistente."},
    {"role": "user", "content": "Responda só: ok"},
]


class Providers:
    def __init__(
        self, settings: StackSettings, store: Store, http: httpx2.AsyncClient, tenant: Tenant
    ) -> None:
        self._store = store
        self._settings = settings
        self._http = http
        self._tenant = tenant
        self._clients = OpenAIClients(http)

    async def check(self, tools: Sequence[Tool]) -> list[Finding]:
        """`tools` are the tenant's, which a model is offered."""
        tenant = self._tenant
        if not tenant.phone_number_id:
            return [Finding("skipped", "WhatsApp", "no phoneNumberId"), *await self._model(tools)]
        graph = Graph(self._http, self._settings)
        meta = await check_token(graph, tenant, self._settings)
        number = []
        if meta.verdict == "ok":
            number = [*await check_number(graph, tenant), *await self._templates()]
        return [meta, *number, *await self._model(tools), *await self._speech()]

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

    async def _model(self, tools: Sequence[Tool]) -> list[Finding]:
        """With tools, as in a turn: some vendors refuse only a request that has them."""
        settings = self._settings
        mode = resolve_mode(self._tenant, settings, channel=WHATSAPP)
        if mode == "rule-engine":
            return [Finding("skipped", "model", "the mode is rule-engine")]
        model = resolve_model(self._tenant, settings)
        if model is None:
            fix = "Set `llm.model` or LLM_MODEL. Until then it answers by rule."
            return [Finding("FAILED", "model", "the mode needs one, and none is set", fix)]
        listed = [RemoteTool.of(tool.listing) for tool in tools if mode != "llm-basic"]
        functions = [function_for(tool) for tool in sample_of(listed, settings.llm_max_tools)]
        models = ChatModels(self._clients)
        await models.prepare(model)
        request = asyncio.wait_for(
            models.complete(model, _PROBE, functions), settings.llm_timeout_ms / 1000
        )
        return await _attempt("model", model.name, request, model.endpoint, "`llm` or LLM_*")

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
                heard = speech.transcribe(transcriber, to_voice_note(silence()))
                at = transcriber.endpoint
                findings += await _attempt("transcription", transcriber.model, heard, at, where)
            if voice:
                said = _say(speech, voice)
                findings += await _attempt("voice", voice.model, said, voice.endpoint, where)
        return findings or [Finding("skipped", "speech", "not set up")]


async def _say(speech: SpeechProviders, voice: Voice) -> None:
    data = await speech.synthesize(voice, "Teste.")
    decode(data, max_seconds=600, headerless=headerless_format(voice))


async def _attempt(
    role: str, model: str, request: Awaitable[object], at: Endpoint, where: str
) -> list[Finding]:
    subject = f"{role} {model}"
    retirement = retirement_of(model, at, date.today())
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
        detail = f"{reason} from {httpx2.URL(at.base_url).host}"
        if isinstance(error, ModelError | SpeechError) and error.words:
            detail += f": {error.words}"
        return [Finding("FAILED", subject, detail, fix), *retirement]
    return [Finding("ok", subject), *retirement]
