"""The sections of a tenant's settings. A field's name is its path in the file for `apply`."""

from dataclasses import replace
from functools import partial

from mcp_server.panel.forms import DEFAULT, Field, Section, options_of, secret_field, url_field
from mcp_server.panel.tenants.source_fields import DATABASES, address_fields, source_sections
from mcp_server.panel.tool_choices import tools_of
from mcp_server.tools.catalog import Catalog
from shared.pages.sessions import Operator
from shared.tenants.tenant import Tenant

_COMPATIBLE = ("openai-compatible", "Compatível com OpenAI")
_OFF = ("disabled", "Desligado")

_MODES = {
    "rule-engine": "Regras, sem modelo",
    "llm-basic": "Regras; o resto vai ao modelo, sem consultas",
    "llm-mcp": "Modelo com ferramentas",
    "rules-first": "Regras primeiro; o resto, modelo com ferramentas",
}

_number = partial(Field, kind="number")
_select = partial(Field, kind="select")
_admin_field = partial(Field, for_tenant_admin=True)


def sections_for(operator: Operator, tenant: Tenant, catalog: Catalog) -> dict[str, Section]:
    """What this operator may change, and nothing else: a post can set only these fields."""
    sections = {
        "general": _general(tenant, catalog),
        "whatsapp": _WHATSAPP,
        **source_sections(tenant, catalog),
        "visitors": _visitors(tenant, catalog),
        "assistant": _ASSISTANT,
        "model": _MODEL,
        "voice": _VOICE,
        "handoff": _HANDOFF,
        "subscriptions": _SUBSCRIPTIONS,
        "costs": _COSTS,
    }
    if operator.is_platform:
        return sections
    allowed = {}
    for key, section in sections.items():
        fields = [field for field in section.fields if field.for_tenant_admin]
        if fields:
            allowed[key] = replace(section, fields=fields)
    return allowed


def new_tenant_fields(catalog: Catalog) -> list[Field]:
    return [
        _NAME,
        Field("tenantId", "Identificador", hint="Como ferragens-sul. Não muda depois."),
        _TIMEZONE,
        *address_fields("wms", DATABASES),
        Field("packs", "Pacotes", "choices", options=options_of(catalog.packs)),
        _BRANCHES,
        *_NUMBER_AND_KEYS,
    ]


def _general(tenant: Tenant, catalog: Catalog) -> Section:
    fields = [
        _NAME,
        _TIMEZONE,
        Field("packs", "Pacotes", "choices", options=options_of([*catalog.packs, *tenant.packs])),
        _BRANCHES,
        Field("active", "Empresa ativa", "checkbox", "Desativada, ninguém dela é atendido."),
    ]
    return Section("Geral", "Quem é a empresa e o que ela usa.", fields)


def _visitors(tenant: Tenant, catalog: Catalog) -> Section:
    scopes = [tool.definition.scope for tool in tools_of(catalog, tenant) if tool.definition.guests]
    packs = [
        name for name, pack in catalog.manifests.items() if pack.public and name in tenant.packs
    ]
    fields = [
        Field(
            "guests.scopes",
            "Escopos abertos no WhatsApp",
            "choices",
            options=options_of([*scopes, *tenant.guests.scopes]),
        ),
        Field(
            "publicPacks",
            "Pacotes publicados por MCP, sem senha",
            "choices",
            options=options_of([*packs, *tenant.public_packs]),
        ),
        _number(
            "cpfLastDigits",
            "Dígitos finais do CPF",
            hint="De 3 a 9. Em branco, pede-se o CPF inteiro.",
        ),
    ]
    return Section("Visitantes", "O que fica aberto a quem não tem cadastro.", fields)


_NAME = Field("name", "Nome")
_TIMEZONE = Field("timezone", "Fuso horário", invalid="Use um nome como America/Manaus.")
_BRANCHES = Field(
    "branches",
    "Filiais",
    "branches",
    hint="Uma por linha, como SP01 = São Paulo. Em branco, valem as filiais das pessoas.",
    invalid="Há uma filial repetida.",
)
_NUMBER_AND_KEYS = [
    Field("phoneNumberId", "ID do número", hint="O phone number ID da Meta, não o telefone."),
    secret_field("accessToken", "Token de acesso", sent_to="graphBaseUrl"),
    secret_field("appSecret", "Segredo do aplicativo"),
]
_WHATSAPP = Section(
    "WhatsApp",
    "Os dados do aplicativo da empresa na Meta.",
    [
        *_NUMBER_AND_KEYS,
        secret_field("verifyToken", "Token de verificação"),
        _number("messagesPerSecond", "Mensagens por segundo", hint="O limite do número na Meta."),
        _number(
            "strangerRefusalsPerDay",
            "Recusas por dia",
            hint="Quantos números sem acesso recebem um aviso. Em branco, o padrão da instalação.",
        ),
        Field("businessAccountId", "ID da conta comercial"),
        url_field("graphBaseUrl", "Endereço da Graph API", hint="Em branco, o da Meta."),
    ],
)
_ASSISTANT = Section(
    "Assistente",
    "Como o assistente se apresenta e escreve.",
    [
        _admin_field("llm.assistantName", "Nome do assistente"),
        _admin_field(
            "llm.assistantIdentity", "Apresentação", "textarea", "A resposta a “quem é você?”."
        ),
        _admin_field(
            "llm.systemPrompt", "Instruções ao modelo", "textarea", "Não mudam permissões."
        ),
    ],
)
_MODEL = Section(
    "Modelo",
    "Quem entende as perguntas. O que ficar em branco segue a instalação.",
    [
        _select("orchestration.mode", "Modo", options=[DEFAULT, *_MODES.items()]),
        _select("llm.provider", "Provedor do modelo", options=[DEFAULT, _COMPATIBLE, _OFF]),
        url_field("llm.baseUrl", "Endereço do modelo"),
        secret_field("llm.apiKey", "Chave do modelo", sent_to="llm.baseUrl"),
        Field("llm.model", "Modelo"),
        _number("llm.mcpOrchestratorMaxToolRounds", "Rodadas de ferramentas"),
        _select(
            "llm.figureCheck",
            "Números sem origem",
            options=[DEFAULT, ("enforce", "Barrar a resposta"), ("log", "Só registrar")],
        ),
    ],
)
_VOICE = Section(
    "Voz",
    "Quem ouve e grava áudios. O que ficar em branco segue a instalação.",
    [
        _select(
            "llm.audio.provider",
            "Provedor de voz",
            options=[DEFAULT, _COMPATIBLE, ("elevenlabs", "ElevenLabs"), _OFF],
        ),
        Field("llm.audio.sttModel", "Modelo de transcrição"),
        url_field("llm.audio.baseUrl", "Endereço da voz"),
        secret_field("llm.audio.apiKey", "Chave da voz", sent_to="llm.audio.baseUrl"),
        Field("llm.audio.ttsModel", "Modelo de fala"),
        Field("llm.audio.ttsVoice", "Voz"),
        Field("llm.audio.voiceId", "Voz na ElevenLabs"),
    ],
)
_HANDOFF = Section(
    "Atendimento",
    "O que acontece quando alguém pede um atendente.",
    [
        _admin_field("handoff.attendants", "Há atendentes acompanhando as conversas", "checkbox"),
        _admin_field(
            "handoff.contact", "Contato", "textarea", "É o que se responde quando não há."
        ),
        _admin_field("handoff.timeoutMinutes", "Espera por um atendente (minutos)", "number"),
        _admin_field("handoff.idleMinutes", "Silêncio até o assistente voltar (minutos)", "number"),
        url_field("handoff.webhookUrl", "Webhook de aviso"),
        secret_field(
            "handoff.webhookSecret", "Segredo do webhook", invalid="O webhook precisa de um."
        ),
    ],
)
_SUBSCRIPTIONS = Section(
    "Avisos",
    "Relatórios agendados e alertas, que cada pessoa cria para si. Cada envio é uma mensagem paga.",
    [
        Field("subscriptions.enabled", "Permitir relatórios e alertas", "checkbox"),
        _admin_field(
            "subscriptions.holidays",
            "Feriados da empresa",
            "days",
            hint="Além dos nacionais, um por linha: 25/01 vale todo ano, e 09/02/2027, uma vez.",
            invalid="Há uma data que não existe. Use 25/01 ou 09/02/2027.",
        ),
    ],
)
_COSTS = Section(
    "Custos e retenção",
    "Valores em reais. Um preço em branco segue a instalação.",
    [
        _number("monthlyBudget", "Orçamento mensal", hint="Passado dele, só regras e texto."),
        _number("retentionDays", "Guardar conversas por (dias)"),
        _number("prices.millionInputTokens", "Milhão de tokens de entrada"),
        _number("prices.millionOutputTokens", "Milhão de tokens de saída"),
        _number("prices.transcribedMinute", "Minuto transcrito"),
        _number("prices.millionSpokenCharacters", "Milhão de caracteres falados"),
        _number("prices.whatsappMessage", "Mensagem de WhatsApp"),
        _number("prices.whatsappTemplate", "Modelo de WhatsApp", hint="Em branco, o da mensagem."),
    ],
)
