"""The settings of ingress and worker."""

from pydantic import Field, PositiveInt, SecretStr

from shared.models import BaseUrl
from shared.settings import Settings


class BridgeSettings(Settings):
    meta_verify_token: SecretStr | None = None
    meta_graph_base_url: BaseUrl = "https://graph.facebook.com"
    meta_graph_version: str = Field(default="v26.0", pattern=r"^v\d+\.\d+$")

    max_webhook_bytes: PositiveInt = 4 * 2**20
    sender_messages_per_minute: PositiveInt = 30

    user_branch_context_ttl_ms: PositiveInt = 30 * 60_000
    llm_timeout_ms: PositiveInt = 30_000

    worker_concurrency: PositiveInt = 200
    turn_timeout_ms: int = Field(default=120_000, gt=0, le=240_000)
    lease_ms: PositiveInt = 6000
    sweep_interval_ms: PositiveInt = 1000
    retry_delay_ms: PositiveInt = 1000
    send_status_wait_ms: PositiveInt = 30_000
