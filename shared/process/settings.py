"""The settings that every runtime reads, from the environment and `.env`."""

import ipaddress
import os
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import parse_qs, urlsplit

from dotenv import dotenv_values
from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from shared.errors import SetupError
from shared.models import BaseUrl, complaints
from shared.process.stack_file import default_data_dir, read_stack
from shared.text.encodings import encoding_of

ENV_FILE = Path(".env")
SAMPLE_PREFIX = "exemplo-"
"""Marks the secrets of the demo and the fixture, which anyone can read in the source."""
REQUEST_TIMEOUT_SECONDS = 20

Mode = Literal["rule-engine", "llm-basic", "llm-mcp", "rules-first"]
AudioProvider = Literal["disabled", "openai-compatible", "elevenlabs"]
FigureCheck = Literal["enforce", "log"]
Fraction = Annotated[float, Field(ge=0, le=1)]
LlmProvider = Literal["disabled", "openai-compatible"]
HomePath = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
LogLevel = Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)]


def _checking_its_host(redis_url: SecretStr) -> SecretStr:
    """Left to itself, redis-py takes any trusted certificate, whatever host it is for."""
    url = redis_url.get_secret_value()
    query = url.partition("?")[2]
    options = parse_qs(query)
    has_chosen = "ssl_check_hostname" in options or options.get("ssl_cert_reqs") == ["none"]
    if has_chosen or not url.startswith("rediss://"):
        return redis_url
    return SecretStr(f"{url.removesuffix('?')}{'&' if query else '?'}ssl_check_hostname=true")


def env_file_encoding() -> str:
    return encoding_of(ENV_FILE.read_bytes()) if ENV_FILE.is_file() else "utf-8"


def environment() -> dict[str, str]:
    """The process's variables over those of `.env`, for names that no settings class can list."""
    from_file = dotenv_values(ENV_FILE, encoding=env_file_encoding())
    return {name: value for name, value in (*from_file.items(), *os.environ.items()) if value}


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


class ProcessSettings(BaseSettings):
    model_config = SettingsConfigDict(
        extra="ignore", env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    log_level: LogLevel = "info"
    log_file: HomePath | None = None
    log_file_max_bytes: PositiveInt = 10 * 2**20
    log_file_backups: PositiveInt = 5


class Settings(ProcessSettings):
    """Of the runtimes that use Guarita's own database."""

    guarita_data_dir: HomePath = Field(default_factory=default_data_dir)
    guarita_secret_key: Annotated[SecretStr, Field(min_length=16)] | None = None
    guarita_previous_secret_key: SecretStr | None = None
    database_url: SecretStr | None = None
    database_pool_size: PositiveInt = 10
    database_timeout_ms: PositiveInt = 8000
    database_long_timeout_ms: PositiveInt = 600_000
    min_free_disk_bytes: PositiveInt = 2**20
    redis_url: Annotated[SecretStr, AfterValidator(_checking_its_host)] | None = None

    guarita_host: str = "127.0.0.1"
    port: int = Field(default=3000, ge=0, le=65535)
    public_url: BaseUrl | None = None
    max_body_bytes: PositiveInt = 2**20
    max_requests_in_hand: PositiveInt = 1000
    request_timeout_ms: PositiveInt = REQUEST_TIMEOUT_SECONDS * 1000
    mcp_server_url: BaseUrl = "http://127.0.0.1:3000/mcp"

    metrics_token: SecretStr | None = None
    otel_exporter_otlp_endpoint: BaseUrl | None = None
    otel_exporter_otlp_headers: SecretStr | None = None
    otel_traces_sampler_arg: Fraction = 1

    meta_app_secret: SecretStr | None = None
    alert_check_interval_ms: PositiveInt = 5 * 60_000

    orchestration_mode_default: Mode | None = None
    llm_provider: LlmProvider | None = None
    llm_base_url: BaseUrl | None = None
    llm_api_key: SecretStr | None = None
    llm_model: str | None = None
    llm_mcp_orchestrator_enabled: bool = False
    llm_mcp_orchestrator_max_tool_rounds: PositiveInt = 3
    llm_system_prompt: str | None = None
    llm_assistant_name: str | None = None
    llm_assistant_identity: str | None = None
    llm_extra_body: dict[str, Any] = Field(default_factory=dict)
    llm_figure_check: FigureCheck = "enforce"

    wa_voice_reply_enabled: bool = True
    audio_provider: AudioProvider = "openai-compatible"
    audio_base_url: BaseUrl | None = None
    audio_api_key: SecretStr | None = None
    audio_stt_provider: LlmProvider | None = None
    audio_stt_base_url: BaseUrl | None = None
    audio_stt_api_key: SecretStr | None = None
    audio_stt_model: str | None = None
    stt_model: str | None = None
    tts_model: str | None = None
    tts_voice: str = "alloy"
    tts_instructions: str | None = None
    elevenlabs_api_key: SecretStr | None = None
    elevenlabs_voice_id: str | None = None
    elevenlabs_model_id: str = "eleven_multilingual_v2"
    elevenlabs_output_format: str = "mp3_44100_128"
    elevenlabs_stability: Fraction | None = None
    elevenlabs_similarity_boost: Fraction | None = None
    elevenlabs_style: Fraction | None = None
    elevenlabs_speaker_boost: bool | None = None

    @property
    def is_local(self) -> bool:
        """Whether only this machine is meant to reach the server."""
        public_host = urlsplit(self.public_url).hostname if self.public_url else None
        return is_loopback(self.guarita_host) and (not public_host or is_loopback(public_host))

    def trusts(self, secret: str) -> bool:
        """A sample secret opens nothing on a server that others can reach."""
        return not secret.startswith(SAMPLE_PREFIX) or self.is_local

    def require(self, name: Literal["database_url", "redis_url", "guarita_secret_key"]) -> str:
        value: SecretStr | None = getattr(self, name)
        if value is None:
            raise SetupError(
                f"{name.upper()} is not set, and no stack in {self.guarita_data_dir} supplies it. "
                "Set it, start `guarita up`, or point GUARITA_DATA_DIR at a running stack."
            )
        return value.get_secret_value()


P = TypeVar("P", bound=ProcessSettings)
S = TypeVar("S", bound=Settings)


def load_settings(kind: type[S], *, find_stack: bool = True, **flags: object) -> S:
    """Read `flags`, else the environment, else what the running stack wrote down."""
    given = {name: value for name, value in flags.items() if value is not None}
    settings = read_settings(kind, **given)
    if not find_stack or (settings.database_url and settings.guarita_secret_key):
        return settings
    stack = read_stack(settings.guarita_data_dir)
    own_url = settings.database_url.get_secret_value() if settings.database_url else None
    if stack is None or own_url not in (None, stack["env"]["DATABASE_URL"]):
        return settings
    inherited = {
        name: value
        for name, value in _settings_of(stack).items()
        if name in kind.model_fields and name not in settings.model_fields_set
    }
    return read_settings(kind, **(inherited | given))


def _settings_of(stack: dict[str, Any]) -> dict[str, Any]:
    found = dict(stack.get("settings", {}))
    for variable, value in stack["env"].items():
        found[variable.lower()] = value
    # `guarita stdio` starts only the stores, and has no address.
    if "mcpUrl" in stack:
        found["mcp_server_url"] = stack["mcpUrl"]
        found["public_url"] = stack.get("publicUrl")
    return found


def read_settings(kind: type[P], **values: Any) -> P:
    try:
        return kind(_env_file=ENV_FILE, _env_file_encoding=env_file_encoding(), **values)
    except ValidationError as error:
        lines = []
        for complaint in complaints(error):
            field, _, why = complaint.partition(":")
            lines.append(f"{field.upper()}:{why}")
        raise SetupError("\n".join(lines)) from error
    except SettingsError as error:
        raise SetupError(f"A setting is not valid JSON: {error}.") from None
