"""The two utility templates in which reports and alerts go once the 24-hour window has closed."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from pydantic import BaseModel, ValidationError

from channel_bridge.channel import ChannelError, Remedy, Templates
from channel_bridge.channels.lengths import shorten
from channel_bridge.channels.whatsapp.graph_api import NO_RIGHTS, Graph
from channel_bridge.channels.whatsapp.payloads import recipient_of
from channel_bridge.messages import STOP_OPTION, Address, Headline, HeadlineKind
from channel_bridge.store.templates import MISSING, UTILITY, TemplateState
from shared.tenants.tenant import Prices, Tenant

LANGUAGE = "pt_BR"

_BUTTONS = ("Ver detalhes", "Parar")
# Meta's longest. A notice that reaches a phone later than this would mislead.
_TIME_TO_LIVE_SECONDS = 12 * 3600
# Four of these and a body are within the 1,024 characters that Meta allows.
_MAX_VALUE = 180
_FIELDS = "name,language,status,category,correct_category,quality_score,rejected_reason"
# With these nothing at all can be sent. Any other fault may be the template's alone: an unpaid
# bill, for one, stops templates and lets replies through.
_TOKEN_FAULTS = ("0", "190", "133010", NO_RIGHTS, "no_access_token")

_LINES = """\
Assunto: {{assunto}}
Filial: {{filial}}
Data e hora da consulta: {{horario}}
Resultado: {{resultado}}"""
_CLOSING = "Toque em Ver detalhes para a resposta completa, ou em Parar para não receber avisos."


@dataclass(frozen=True)
class _Template:
    name: str
    opening: str
    """That the person asked for it is what makes it utility, and not marketing."""
    subject_example: str
    figure_example: str


TEMPLATES: dict[HeadlineKind, _Template] = {
    "report": _Template(
        "guarita_relatorio",
        "O relatório que você pediu para receber neste horário está pronto.",
        "Faturamento de ontem",
        "R$ 48.210,00",
    ),
    "alert": _Template(
        "guarita_alerta",
        "Houve uma mudança na situação que você pediu para acompanhar.",
        "Estoque de cimento abaixo de 200",
        "184 sacos",
    ),
}


class _Quality(BaseModel):
    score: str | None = None


class _Listed(BaseModel):
    name: str
    language: str
    status: str
    category: str
    correct_category: str | None = None
    quality_score: _Quality = _Quality()
    rejected_reason: str | None = None


class _Page(BaseModel):
    data: list[_Listed]


class GraphTemplates(Templates):
    window_error = "131047"
    recipient_errors = frozenset({"131026", "131048"})
    state_errors = frozenset({"131049", "131050", "131064", "132001", "132015", "132016"})

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def name(self, kind: HeadlineKind) -> str:
        return TEMPLATES[kind].name

    def price(self, prices: Prices) -> float | None:
        own = prices.whatsapp_template
        return prices.whatsapp_message if own is None else own

    async def read(self, tenant: Tenant, kind: HeadlineKind) -> TemplateState:
        params = {"name": self.name(kind), "fields": _FIELDS, "limit": 100}
        answer = await self._graph.request(tenant, "GET", _path(tenant), params=params)
        try:
            page = _Page.model_validate(answer)
        except ValidationError as error:
            raise ChannelError(Remedy.RETRY, "no_template_list") from error
        # Meta's filter also lets through a longer name, and every language.
        for listed in page.data:
            if kind_of(listed.name, listed.language) == kind:
                return _state_of(listed, kind)
        return TemplateState(kind=kind, status=MISSING)

    async def create(self, tenant: Tenant, kind: HeadlineKind) -> None:
        await self._graph.request(tenant, "POST", _path(tenant), json=definition_of(kind))

    async def send(
        self, tenant: Tenant, to: Address, headline: Headline, *, reference: UUID
    ) -> str:
        payload = {**recipient_of(to), "type": "template", "template": _filled_in(headline)}
        try:
            return await self._graph.send_payload(tenant, payload, reference=reference)
        except ChannelError as error:
            if error.remedy is Remedy.FIX_TENANT and error.reason not in _TOKEN_FAULTS:
                raise ChannelError(Remedy.GIVE_UP, error.reason) from error
            raise


def kind_of(name: str, language: str) -> HeadlineKind | None:
    """`None` for a template that is not Guarita's. A webhook may write the language with a dash."""
    if language.replace("-", "_") != LANGUAGE:
        return None
    return next((kind for kind, template in TEMPLATES.items() if template.name == name), None)


def definition_of(kind: HeadlineKind) -> dict[str, Any]:
    template = TEMPLATES[kind]
    examples = {
        "assunto": template.subject_example,
        "filial": "SP01 São Paulo",
        "horario": "15/03/2027 às 08:00",
        "resultado": template.figure_example,
    }
    named = [{"param_name": name, "example": example} for name, example in examples.items()]
    body = {
        "type": "BODY",
        "text": f"{template.opening}\n\n{_LINES}\n\n{_CLOSING}",
        "example": {"body_text_named_params": named},
    }
    buttons = [{"type": "QUICK_REPLY", "text": label} for label in _BUTTONS]
    return {
        "name": template.name,
        "language": LANGUAGE,
        "category": UTILITY,
        "parameter_format": "named",
        "message_send_ttl_seconds": _TIME_TO_LIVE_SECONDS,
        "components": [body, {"type": "BUTTONS", "buttons": buttons}],
    }


def _filled_in(headline: Headline) -> dict[str, Any]:
    values = {
        "assunto": headline.subject,
        "filial": headline.branch or "",
        "horario": f"{headline.at:%d/%m/%Y às %H:%M}",
        "resultado": headline.figure,
    }
    parameters = [
        {"type": "text", "parameter_name": name, "text": _as_parameter(value)}
        for name, value in values.items()
    ]
    buttons = [
        {
            "type": "button",
            "sub_type": "quick_reply",
            "index": index,
            "parameters": [{"type": "payload", "payload": payload}],
        }
        for index, payload in enumerate([headline.details_option, STOP_OPTION])
    ]
    return {
        "name": TEMPLATES[headline.kind].name,
        "language": {"code": LANGUAGE},
        "components": [{"type": "body", "parameters": parameters}, *buttons],
    }


def _as_parameter(value: str) -> str:
    """Meta refuses a line break, a tab, a run of spaces, and nothing at all."""
    return shorten(" ".join(value.split()), _MAX_VALUE) or "—"


def _state_of(listed: _Listed, kind: HeadlineKind) -> TemplateState:
    is_moving = listed.correct_category not in (None, "", listed.category)
    return TemplateState(
        kind=kind,
        status=listed.status,
        category=listed.category,
        coming_category=listed.correct_category if is_moving else None,
        is_poorly_rated=listed.quality_score.score == "RED",
        reason=None if listed.rejected_reason == "NONE" else listed.rejected_reason,
    )


def _path(tenant: Tenant) -> str:
    if not tenant.business_account_id:
        raise ChannelError(Remedy.GIVE_UP, "no_business_account")
    return f"{tenant.business_account_id}/message_templates"
