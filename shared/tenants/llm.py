"""Which mode and model serve a tenant: its own fields first, then the global settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from pydantic import SecretStr

from shared.fields import reveal
from shared.process.settings import FigureCheck, Mode, Settings
from shared.tenants.tenant import Tenant

OPENAI_URL = "https://api.openai.com/v1"


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    api_key: str | None = field(repr=False)

    @property
    def is_openai(self) -> bool:
        """OpenAI's own, in any of its regions, and not a server that is compatible with it."""
        return f".{urlsplit(self.base_url).hostname}".endswith(".api.openai.com")


@dataclass(frozen=True)
class ChatModel:
    endpoint: Endpoint
    name: str
    max_tool_rounds: int
    extra_body: Mapping[str, Any]
    system_prompt: str | None
    figure_check: FigureCheck


def resolve_mode(tenant: Tenant, settings: Settings, *, channel: str) -> Mode:
    mode = tenant.orchestration.mode or settings.orchestration_mode_default
    if mode:
        return mode
    enabled = tenant.llm.mcp_orchestrator_enabled
    if enabled is None:
        enabled = settings.llm_mcp_orchestrator_enabled
    return "llm-mcp" if enabled and channel == "whatsapp" else "rule-engine"


def resolve_model(tenant: Tenant, settings: Settings) -> ChatModel | None:
    llm = tenant.llm
    name = llm.model or settings.llm_model
    if (llm.provider or settings.llm_provider) == "disabled" or not name:
        return None
    rounds = llm.mcp_orchestrator_max_tool_rounds or settings.llm_mcp_orchestrator_max_tool_rounds
    return ChatModel(
        endpoint=override(global_endpoint(settings), llm.base_url, llm.api_key),
        name=name,
        max_tool_rounds=rounds,
        extra_body=settings.llm_extra_body if llm.extra_body is None else llm.extra_body,
        system_prompt=llm.system_prompt or settings.llm_system_prompt,
        figure_check=llm.figure_check or settings.llm_figure_check,
    )


def global_endpoint(settings: Settings) -> Endpoint:
    return Endpoint(settings.llm_base_url or OPENAI_URL, reveal(settings.llm_api_key))


def override(default: Endpoint, base_url: str | None, api_key: SecretStr | None) -> Endpoint:
    """`default` with the given parts replaced. Its key never goes to another address."""
    url = base_url or default.base_url
    default_key = default.api_key if url == default.base_url else None
    return Endpoint(url, reveal(api_key) or default_key)
