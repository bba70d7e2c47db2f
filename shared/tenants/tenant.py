"""A tenant, as `apply` reads it and the runtimes use it."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    JsonValue,
    PositiveInt,
    StringConstraints,
    model_validator,
)

from shared.fields import MetaId, PostgresUrl, Secret, Slug, TimeZone, Token
from shared.models import BaseUrl, FileModel
from shared.process.settings import AudioProvider, FigureCheck, Fraction, LlmProvider, Mode
from shared.tenants.api_source import ApiSource
from shared.tenants.operations import TenantOperations
from shared.wire import Branch

SourceType = Literal["mock", "postgres", "oracle", "edge-agent", "http"]


def _expand_bare_code(value: object) -> object:
    return value if isinstance(value, dict | Branch) else {"code": value}


def _refuse_repeats(branches: tuple[Branch, ...]) -> tuple[Branch, ...]:
    # A repeated branch would count twice in a total.
    if code := _first_repeat(branch.code for branch in branches):
        raise ValueError(f"the branch {code!r} is listed twice")
    return branches


def _first_repeat(names: Iterable[str]) -> str | None:
    seen = set()
    for name in names:
        if name in seen:
            return name
        seen.add(name)
    return None


Branches = Annotated[
    tuple[Annotated[Branch, BeforeValidator(_expand_bare_code)], ...],
    AfterValidator(_refuse_repeats),
]


class Source(ApiSource):
    type: SourceType | None = None
    url: PostgresUrl | None = None
    shared: bool = False
    oracle_connect_string: Secret | None = None
    oracle_user: str | None = None
    oracle_password: Secret | None = None
    queries: dict[Annotated[str, StringConstraints(to_lower=True)], str] = Field(
        default_factory=dict
    )

    @model_validator(mode="before")
    @classmethod
    def _check_address(cls, data: Any) -> Any:
        if isinstance(data, dict) and data.get("type") == "http" and not data.get("baseUrl"):
            raise ValueError("a source of type http has its address in baseUrl")
        return data


class EdgeAgent(FileModel):
    mode: Literal["reverse-client", "legacy-server"] = "reverse-client"
    token: Token | None = None
    url: BaseUrl | None = None


class Audio(FileModel):
    provider: AudioProvider | None = None
    base_url: BaseUrl | None = None
    api_key: Token | None = None
    stt_provider: LlmProvider | None = None
    stt_base_url: BaseUrl | None = None
    stt_api_key: Token | None = None
    stt_model: str | None = None
    tts_model: str | None = None
    tts_voice: str | None = None
    tts_instructions: str | None = None
    voice_id: str | None = None
    model_id: str | None = None
    output_format: str | None = None
    stability: Fraction | None = None
    similarity_boost: Fraction | None = None
    style: Fraction | None = None
    speaker_boost: bool | None = None


class Llm(FileModel):
    provider: LlmProvider | None = None
    base_url: BaseUrl | None = None
    api_key: Token | None = None
    model: str | None = None
    system_prompt: str | None = None
    assistant_name: str | None = None
    assistant_identity: str | None = None
    mcp_orchestrator_enabled: bool | None = None
    mcp_orchestrator_max_tool_rounds: PositiveInt | None = None
    extra_body: dict[str, JsonValue] | None = None
    figure_check: FigureCheck | None = None
    audio: Audio = Audio()


class Orchestration(FileModel):
    mode: Mode | None = None


class Guests(FileModel):
    scopes: tuple[Slug, ...] = ()


class Tenant(TenantOperations):
    tenant_id: Slug
    name: str
    active: bool = True
    timezone: TimeZone = "America/Sao_Paulo"
    packs: tuple[Slug, ...] = ("wms",)
    public_packs: tuple[Slug, ...] = ()
    branches: Branches | None = None
    guests: Guests = Guests()
    cpf_last_digits: int | None = Field(default=None, ge=3, le=9)

    phone_number_id: MetaId | None = None
    business_account_id: MetaId | None = None
    access_token: Token | None = None
    app_secret: Secret | None = None
    verify_token: Secret | None = None
    graph_base_url: BaseUrl | None = None

    orchestration: Orchestration = Orchestration()
    llm: Llm = Llm()
    wms: Source | None = None
    sources: dict[Slug, Source] = Field(default_factory=dict)
    edge_agent: EdgeAgent | None = None

    @model_validator(mode="after")
    def _check_one_warehouse(self) -> Self:
        if self.wms and "wms" in self.sources:
            raise ValueError("wms is short for sources.wms; keep only one of them")
        return self

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def source(self, name: str) -> Source:
        return self.sources.get(name) or (self.wms if name == "wms" else None) or _NO_SOURCE


_NO_SOURCE = Source()
