"""A tenant, as `apply` reads it and the runtimes use it: first its parts, then `Tenant` itself."""

import re
from datetime import date
from typing import Annotated, Any, Literal, Self, get_args
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    JsonValue,
    PositiveInt,
    SecretStr,
    StringConstraints,
    ValidationInfo,
    field_validator,
    model_validator,
)

from shared.database_urls import UrlType, type_of_url
from shared.fields import (
    SHORTEST_GOOD_TOKEN,
    DatabaseUrl,
    MetaId,
    OracleName,
    Secret,
    Slug,
    TimeZone,
    Token,
)
from shared.models import BaseUrl, FileModel, check_url
from shared.process.settings import AudioProvider, FigureCheck, Fraction, LlmProvider, Mode
from shared.wire import Branch

SourceType = Literal["mock", "postgres", "oracle", "sqlserver", "mysql", "edge-agent", "http"]
Url = Annotated[str, AfterValidator(check_url)]
Reais = Annotated[float, Field(ge=0, le=10**9)]
Minutes = Annotated[float, Field(gt=0, le=23 * 60)]
"""Under a day, so that Meta still takes the message which ends the wait."""

_A_LEAP_YEAR = "2000"
_NO_HOLIDAY = "must be a date, as in 2027-02-09 or 09/02/2027, or one of every year, as in 25/01"


def _expand_bare_code(value: object) -> object:
    return value if isinstance(value, dict | Branch) else {"code": value}


def _refuse_repeats(branches: tuple[Branch, ...]) -> tuple[Branch, ...]:
    # A repeated branch would count twice in a total.
    seen = set()
    for branch in branches:
        if branch.code in seen:
            raise ValueError(f"the branch {branch.code!r} is listed twice")
        seen.add(branch.code)
    return branches


Branches = Annotated[
    tuple[Annotated[Branch, BeforeValidator(_expand_bare_code)], ...],
    AfterValidator(_refuse_repeats),
]


def _read_pem(value: object) -> object:
    if not isinstance(value, str):
        return value
    if "-----BEGIN " not in value:
        raise ValueError("must be the PEM text itself, from its -----BEGIN line on")
    # On the one line of a variable, a PEM file has its line breaks spelled out.
    return value.replace("\\n", "\n").replace("\r\n", "\n")


def _check_header(value: SecretStr) -> SecretStr:
    if not all(" " <= character <= "~" for character in value.get_secret_value()):
        raise ValueError("travels in an HTTP header, so it cannot hold line breaks or accents")
    return value


Pem = Annotated[SecretStr, BeforeValidator(_read_pem)]
HeaderName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]+$")]


class PersonJwt(FileModel):
    issuer: str = "guarita"
    audience: str
    private_key: Pem | None = None
    """Without one, Guarita makes the tenant a key."""


class BasicAuth(FileModel):
    user: Annotated[str, StringConstraints(pattern=r"^[^:]+$")]
    password: Secret


class ClientCredentials(FileModel):
    token_url: Url
    client_id: str
    client_secret: Secret
    scope: str | None = None
    audience: str | None = None
    client_auth: Literal["basic", "body"] = "basic"


class ApiSource(FileModel):
    """The fields of a source that describe an HTTP API."""

    base_url: BaseUrl | None = None
    token: Token | None = None
    basic: BasicAuth | None = None
    oauth: ClientCredentials | None = None
    headers: dict[HeaderName, Annotated[Secret, AfterValidator(_check_header)]] = Field(
        default_factory=dict
    )
    jwt: PersonJwt | None = None
    client_certificate: Pem | None = None
    client_key: Pem | None = None
    ca_certificate: Pem | None = None
    timeout_ms: PositiveInt | None = None

    @field_validator("basic", "oauth")
    @classmethod
    def _check_one_sign_in(cls, way: object, others: ValidationInfo) -> object:
        if others.data.get("token") or others.data.get("basic"):
            raise ValueError("keep only one of token, basic and oauth")
        return way


class Source(ApiSource):
    type: SourceType | None = None
    url: DatabaseUrl | None = None
    shared: bool = False
    oracle_connect_string: Secret | None = None
    oracle_user: str | None = None
    oracle_password: Secret | None = None
    oracle_schema: OracleName | None = None
    queries: dict[Annotated[str, StringConstraints(to_lower=True)], str] = Field(
        default_factory=dict
    )

    @model_validator(mode="before")
    @classmethod
    def _check_address(cls, data: Any) -> Any:
        if isinstance(data, dict) and data.get("type") == "http" and not data.get("baseUrl"):
            raise ValueError("a source of type http has its address in baseUrl")
        return data

    @field_validator("url")
    @classmethod
    def _check_engine(cls, url: SecretStr | None, info: ValidationInfo) -> SecretStr | None:
        type_ = info.data.get("type")
        if url and type_ in get_args(UrlType) and type_of_url(url.get_secret_value()) != type_:
            raise ValueError(f"is not an address of the source's type, {type_}")
        return url


class EdgeAgent(FileModel):
    mode: Literal["reverse-client", "legacy-server"] = "reverse-client"
    token: Token | None = None
    previous_token: Token | None = None
    """Works too, until it is removed, so that agents can move to `token` one at a time."""
    url: BaseUrl | None = None

    @property
    def tokens(self) -> set[SecretStr]:
        return {token for token in (self.token, self.previous_token) if token}

    @property
    def has_short_token(self) -> bool:
        return any(len(token) < SHORTEST_GOOD_TOKEN for token in self.tokens)

    @model_validator(mode="after")
    def _check_previous_token(self) -> Self:
        if self.previous_token and self.token in (None, self.previous_token):
            raise ValueError("previousToken needs a new `token` beside it")
        return self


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


class Handoff(FileModel):
    attendants: bool = False
    contact: str | None = Field(default=None, max_length=500)
    timeout_minutes: Minutes = 15
    idle_minutes: Minutes = 120
    webhook_url: Url | None = None
    webhook_secret: Secret | None = None

    @model_validator(mode="after")
    def _check_signed(self) -> Self:
        if self.webhook_url and not self.webhook_secret:
            raise ValueError("webhookUrl needs a webhookSecret to sign with")
        return self


def _read_holiday(value: object) -> str:
    """As `YYYY-MM-DD`, or `MM-DD` for one of every year."""
    text = str(value).strip()
    parts = re.split("[/-]", text)
    if "/" in text:
        parts.reverse()
    is_yearly = len(parts) == 2
    try:
        year, month, day = map(int, [_A_LEAP_YEAR, *parts] if is_yearly else parts)
        read = date(year, month, day)
    except (ValueError, OverflowError):
        raise ValueError(_NO_HOLIDAY) from None
    if year < int(_A_LEAP_YEAR):
        raise ValueError(_NO_HOLIDAY)
    return f"{read:%m-%d}" if is_yearly else read.isoformat()


class Subscriptions(FileModel):
    enabled: bool = False
    holidays: tuple[Annotated[str, BeforeValidator(_read_holiday)], ...] = Field(
        default=(), max_length=1000
    )
    """Beside the national ones."""


class Prices(FileModel):
    million_input_tokens: Reais | None = None
    million_output_tokens: Reais | None = None
    transcribed_minute: Reais | None = None
    million_spoken_characters: Reais | None = None
    whatsapp_message: Reais | None = None
    whatsapp_template: Reais | None = None

    def over(self, defaults: Self) -> Self:
        own = self.model_dump(by_alias=False, exclude_none=True)
        return defaults.model_copy(update=own)


class Tenant(FileModel):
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
    """Short for `sources.wms`."""
    sources: dict[Slug, Source] = Field(default_factory=dict)
    edge_agent: EdgeAgent | None = None

    handoff: Handoff = Handoff()
    subscriptions: Subscriptions = Subscriptions()
    messages_per_second: float = Field(default=80, ge=1, le=100_000)
    stranger_refusals_per_day: int | None = Field(default=None, ge=0, le=1_000_000)
    prices: Prices = Prices()
    monthly_budget: Reais | None = None
    retention_days: int = Field(default=180, ge=1, le=36_500)

    @model_validator(mode="after")
    def _check_short_form(self) -> Self:
        if self.wms and "wms" in self.sources:
            raise ValueError("wms is short for sources.wms; keep only one of them")
        return self

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def source(self, name: str) -> Source:
        if name == "wms" and self.wms:
            return self.wms
        return self.sources.get(name, _NO_SOURCE)


_NO_SOURCE = Source()
