"""The settings of ingress and worker."""

from pydantic import Field, NonNegativeInt, PositiveInt, SecretStr, ValidationInfo, field_validator

from shared.models import BaseUrl
from shared.process.settings import HomePath, Settings
from shared.tenants.tenant import Prices, Url


class BridgeSettings(Settings):
    meta_verify_token: SecretStr | None = None
    meta_graph_base_url: BaseUrl = "https://graph.facebook.com"
    meta_graph_version: str = Field(default="v26.0", pattern=r"^v\d+\.\d+$")
    meta_media_hosts: str = "lookaside.fbsbx.com,*.fbcdn.net"

    max_audio_bytes: PositiveInt = 16 * 2**20
    max_audio_seconds: PositiveInt = 300
    audio_memory_bytes: PositiveInt = 80 * 2**20
    max_webhook_bytes: PositiveInt = 4 * 2**20
    max_waiting_messages: PositiveInt = 50_000
    sender_messages_per_minute: PositiveInt = 30
    repeat_pause_ms: PositiveInt = 2 * 60_000
    stranger_refusals_per_day: NonNegativeInt = 100
    max_reply_messages: PositiveInt = 3
    recipient_burst: PositiveInt = 40
    recipient_interval_ms: PositiveInt = 6000
    late_message_ms: PositiveInt = 12 * 3_600_000

    user_branch_context_ttl_ms: PositiveInt = 30 * 60_000
    llm_timeout_ms: PositiveInt = 30_000
    llm_max_tools: PositiveInt = 12
    llm_max_calls_per_round: PositiveInt = 12
    audio_timeout_ms: PositiveInt = 30_000
    interaction_wait_ms: PositiveInt = 30_000

    report_grace_ms: PositiveInt = 2 * 3_600_000
    subscription_max_failures: PositiveInt = 5
    subscription_runs_at_once: PositiveInt = 8
    subscription_runs_per_tenant: PositiveInt = 2

    prices: Prices = Prices()
    operator_webhook_url: Url | None = None
    operator_webhook_secret: SecretStr | None = Field(default=None, validate_default=True)
    retention_interval_ms: PositiveInt = 3_600_000

    worker_concurrency: PositiveInt = 400
    worker_heartbeat_file: HomePath | None = None
    worker_busy_per_tenant: PositiveInt = 8
    lease_ms: PositiveInt = 6000
    sweep_interval_ms: PositiveInt = 1000
    retry_delay_ms: PositiveInt = 1000
    send_status_wait_ms: PositiveInt = 30_000

    @field_validator("operator_webhook_secret")
    @classmethod
    def _check_signed(cls, secret: SecretStr | None, info: ValidationInfo) -> SecretStr | None:
        if info.data.get("operator_webhook_url") and not secret:
            raise ValueError("OPERATOR_WEBHOOK_URL needs it, to sign with")
        return secret

    @property
    def turn_timeout_seconds(self) -> float:
        """The model, a download, a transcription and a synthesis, and a minute for the tools."""
        return (self.llm_timeout_ms + 3 * self.audio_timeout_ms) / 1000 + 60
