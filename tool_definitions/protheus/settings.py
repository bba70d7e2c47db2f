"""The pack's settings, from the environment and `.env`."""

from pathlib import Path
from typing import Literal

from pydantic import Field, HttpUrl, PositiveInt, SecretStr

from mcp_server.pack_api import CallError, ErrorCode, PackSettings, SetupError, read_settings

TENANT_SLOT = "{tenant}"


class ProtheusSettings(PackSettings):
    protheus_index_file: Path | None = None

    externo_permitido: str = (
        "tdn.totvs.com, tdn.totvs.com.br, centraldeatendimento.totvs.com, "
        "forum.totvs.io, devforum.totvs.com.br, terminaldeinformacao.com"
    )
    externo_alcance: Literal["public", "loopback"] = "public"
    externo_max_bytes: PositiveInt = 2 * 2**20
    externo_timeout_ms: PositiveInt = 15_000

    github_token: SecretStr | None = None
    github_api_url: HttpUrl = HttpUrl("https://api.github.com")
    exemplos_chave: SecretStr | None = None
    exemplos_repo: str | None = Field(default=None, pattern=r"^[\w.{}-]+/[\w.{}-]+$")
    exemplos_branch: str | None = None
    exemplos_pasta: str = f"exemplos/{TENANT_SLOT}"


def current_settings() -> ProtheusSettings:
    """A wrong one fails the calls that need it, and leaves the other packs running."""
    try:
        return read_settings(ProtheusSettings)
    except SetupError as error:
        message = f"Ask the operator to correct this setting. {error}"
        raise CallError(ErrorCode.SOURCE_NOT_CONFIGURED, message) from error
