"""The sections of a tenant's settings. A field's name is its path in the file for `apply`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from mcp_server.admin.forms import Field, options_of
from mcp_server.catalog import Catalog
from shared.pages.sessions import Operator
from shared.tenants import Tenant

_DEFAULT = ("", "Padrão da instalação")
_COMPATIBLE = ("openai-compatible", "Compatível com OpenAI")
_OFF = ("disabled", "Desligado")

MODES = {
    "rule-engine": "Regras, sem modelo",
    "llm-basic": "Modelo interpreta, regras respondem",
    "llm-mcp": "Modelo com ferramentas",
}
SOURCE_TYPES = {
    "mock": "Dados de exemplo",
    "postgres": "PostgreSQL",
    "oracle": "Oracle",
    "edge-agent": "Agente de borda",
}

_url = partial(Field, invalid="Use um endereço que comece com https:// ou http://.")
_secret = partial(Field, kind="secret", invalid="Não pode ter espaços nem acentos.")
_number = partial(Field, kind="number")
_select = partial(Field, kind="select")
_own = partial(Field, for_tenant_admin=True)


@dataclass(frozen=True)
class Section:
    title: str
    about: str
    fields: Sequence[Field]


def sections_for(operator: Operator, tenant: Tenant, catalog: Catalog) -> dict[str, Section]:
    """What this operator may change, and nothing else: a post can set only these fields."""
    sections = {
        "general": _general(tenant, catalog),
        "whatsapp": _WHATSAPP,
        "source": _source("sources.wms" if "wms" in tenant.sources else "wms"),
        "assistant": _ASSISTANT,
        "model": _MODEL,
        "voice": _VOICE,
        "handoff": _HANDOFF,
        "costs": _COSTS,
    }
    if operator.is_platform:
        return sections
    return {
        key: replace(section, fields=own)
        for key, section in sections.items()
        if (own := [field for field in section.fields if field.for_tenant_admin])
    }


def new_tenant_fields(catalog: Catalog) -> list[Field]:
    return [
        _NAME,
        Field("tenantId", "Identificador", hint="Como ferragens-sul. Não muda depois."),
        _TIMEZONE,
        _source_type("wms"),
        Field("packs", "Pacotes", "choices", options=options_of(catalog.packs)),
        _BRANCHES,
        *_WHATSAPP.fields[:3],
    ]


def _general(tenant: Tenant, catalog: Catalog) -> Section:
    for_guests = [tool.definition for tool in catalog.of(tenant.tenant_id).values()]
    scopes = [*(tool.scope for tool in for_guests if tool.guests), *tenant.guests.scopes]
    fields = [
        _NAME,
        _TIMEZONE,
        Field("packs", "Pacotes", "choices", options=options_of([*catalog.packs, *tenant.packs])),
        _BRANCHES,
        Field("guests.scopes", "Aberto a quem não tem cadastro", "choices", "", options_of(scopes)),
        Field("active", "Empresa ativa", "checkbox", "Desativada, ninguém dela é atendido."),
    ]
    return Section("Geral", "Quem é a empresa e o que ela usa.", fields)


def _source_type(at: str) -> Field:
    return _select(f"{at}.type", "Fonte de dados", options=[_DEFAULT, *SOURCE_TYPES.items()])


def _source(at: str) -> Section:
    agent_modes = [
        ("reverse-client", "O agente liga para cá"),
        ("legacy-server", "Ligamos para ele"),
    ]
    by_type = {
        "postgres": [
            _secret(
                f"{at}.url", "Endereço do PostgreSQL", invalid="Use postgresql://conta@host/banco."
            ),
        ],
        "oracle": [
            _secret(f"{at}.oracleConnectString", "Endereço do Oracle"),
            Field(f"{at}.oracleUser", "Usuário do Oracle"),
            _secret(f"{at}.oraclePassword", "Senha do Oracle", sent_to=f"{at}.oracleConnectString"),
        ],
        "edge-agent": [
            _select("edgeAgent.mode", "Conexão do agente", options=[_DEFAULT, *agent_modes]),
            _secret("edgeAgent.token", "Token do agente", sent_to="edgeAgent.url"),
            _url("edgeAgent.url", "Endereço do agente", hint="Só quando nós ligamos para ele."),
        ],
    }
    fields = [
        _source_type(at),
        *(replace(field, only_for=kind) for kind, own in by_type.items() for field in own),
        Field(f"{at}.shared", "Pode dividir a conexão global com outras empresas", "checkbox"),
    ]
    return Section("Armazém", "De onde as ferramentas do pacote wms leem.", fields)


_NAME = Field("name", "Nome")
_TIMEZONE = Field("timezone", "Fuso horário", invalid="Use um nome como America/Manaus.")
_BRANCHES = Field(
    "branches",
    "Filiais",
    "branches",
    hint="Uma por linha, como SP01 = São Paulo. Em branco, valem as filiais das pessoas.",
    invalid="Há uma filial repetida.",
)
_WHATSAPP = Section(
    "WhatsApp",
    "Os dados do aplicativo da empresa na Meta.",
    [
        Field("phoneNumberId", "ID do número", hint="O phone number ID da Meta, não o telefone."),
        _secret("accessToken", "Token de acesso", sent_to="graphBaseUrl"),
        _secret("appSecret", "Segredo do aplicativo"),
        _secret("verifyToken", "Token de verificação"),
        Field("businessAccountId", "ID da conta comercial"),
        _url("graphBaseUrl", "Endereço da Graph API", hint="Em branco, o da Meta."),
    ],
)
_ASSISTANT = Section(
    "Assistente",
    "Como o assistente se apresenta e escreve.",
    [
        _own("llm.assistantName", "Nome do assistente"),
        _own("llm.assistantIdentity", "Apresentação", "textarea", "A resposta a “quem é você?”."),
        _own("llm.systemPrompt", "Instruções ao modelo", "textarea", "Não mudam permissões."),
    ],
)
_MODEL = Section(
    "Modelo",
    "Quem entende as perguntas. O que ficar em branco segue a instalação.",
    [
        _select("orchestration.mode", "Modo", options=[_DEFAULT, *MODES.items()]),
        _select("llm.provider", "Provedor do modelo", options=[_DEFAULT, _COMPATIBLE, _OFF]),
        _url("llm.baseUrl", "Endereço do modelo"),
        _secret("llm.apiKey", "Chave do modelo", sent_to="llm.baseUrl"),
        Field("llm.model", "Modelo"),
        _number("llm.mcpOrchestratorMaxToolRounds", "Rodadas de ferramentas"),
        _select(
            "llm.figureCheck",
            "Números sem origem",
            options=[_DEFAULT, ("enforce", "Barrar a resposta"), ("log", "Só registrar")],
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
            options=[_DEFAULT, _COMPATIBLE, ("elevenlabs", "ElevenLabs"), _OFF],
        ),
        Field("llm.audio.sttModel", "Modelo de transcrição"),
        _url("llm.audio.baseUrl", "Endereço da voz"),
        _secret("llm.audio.apiKey", "Chave da voz", sent_to="llm.audio.baseUrl"),
        Field("llm.audio.ttsModel", "Modelo de fala"),
        Field("llm.audio.ttsVoice", "Voz"),
        Field("llm.audio.voiceId", "Voz na ElevenLabs"),
    ],
)
_HANDOFF = Section(
    "Atendimento",
    "O que acontece quando alguém pede um atendente.",
    [
        _own("handoff.attendants", "Há atendentes acompanhando as conversas", "checkbox"),
        _own("handoff.contact", "Contato", "textarea", "É o que se responde quando não há."),
        _own("handoff.timeoutMinutes", "Espera por um atendente (minutos)", "number"),
        _own("handoff.idleMinutes", "Silêncio até o assistente voltar (minutos)", "number"),
        _url("handoff.webhookUrl", "Webhook de aviso"),
        _secret("handoff.webhookSecret", "Segredo do webhook", invalid="O webhook precisa de um."),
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
    ],
)
