"""The tools that commit examples. They refuse unless everything is set and the caller may."""

import asyncio
import hmac
import random
from collections.abc import Callable

from pydantic import SecretStr

from mcp_server.pack_api import Call, CallError, ErrorCode
from tool_definitions.protheus.answers import Result, answer, miss
from tool_definitions.protheus.documents import unix_lines
from tool_definitions.protheus.example_files import Example
from tool_definitions.protheus.examples import SLUG
from tool_definitions.protheus.github import ConflictError, open_folder
from tool_definitions.protheus.settings import TENANT_SLOT, ProtheusSettings, current_settings

WRITE_SCOPE = "protheus_write"

_ATTEMPTS = 5
_RETRY_SECONDS = 0.1


async def save(
    call: Call,
    slug: str,
    titulo: str,
    codigo: str,
    descricao: str = "",
    linguagem: str = "advpl",
    tipo: str = "exemplo",
    chave: str = "",
) -> Result:
    settings = _settings_for_writing(call, chave)
    meta = {"titulo": " ".join(titulo.split()), "tipo": tipo, "autor": call.caller_name or ""}
    if TENANT_SLOT in settings.exemplos_pasta and not call.is_local:
        meta["empresa"] = call.tenant_id
    new = Example.new(
        meta, unix_lines(descricao).strip(), unix_lines(codigo).strip("\n"), linguagem
    )
    return await _commit(call, settings, slug, "Salva", new.succeeding)


async def mark_tested(
    call: Call, slug: str, como_testou: str = "", versao: str = "", chave: str = ""
) -> Result:
    settings = _settings_for_writing(call, chave)
    if not como_testou.strip():
        message = "Say in como_testou how the code was tested, and with what result."
        raise CallError(ErrorCode.INVALID_ARGUMENTS, message)

    def promote(old: Example | None) -> Example | None:
        nonlocal versao
        if old is None:
            return None
        # Even with no version given, a retry must not vouch for code that arrived meanwhile.
        versao = versao or old.version
        if versao != old.version:
            message = f"The code changed, and is now at version {old.version}. Read and test it."
            raise CallError(ErrorCode.INVALID_ARGUMENTS, message)
        return old.tested(como_testou, call.caller_name or "")

    return await _commit(call, settings, slug, "Avalia", promote)


def _settings_for_writing(call: Call, key: str) -> ProtheusSettings:
    settings = current_settings()
    token = _revealed(settings.github_token)
    expected = _revealed(settings.exemplos_chave)
    needed = {
        "GITHUB_TOKEN": token,
        "EXEMPLOS_CHAVE": expected,
        "EXEMPLOS_REPO": settings.exemplos_repo,
    }
    missing = [name for name, value in needed.items() if not value]
    if missing:
        message = f"Writing is off until the operator sets {', '.join(missing)}."
        raise CallError(ErrorCode.SOURCE_NOT_CONFIGURED, message)
    if not (call.has_scope(WRITE_SCOPE) or hmac.compare_digest(key.encode(), expected.encode())):
        message = f"Writing needs the scope {WRITE_SCOPE}, or the right key in `chave`."
        raise CallError(ErrorCode.ACCESS_DENIED, message)
    return settings


def _revealed(secret: SecretStr | None) -> str:
    return secret.get_secret_value().strip() if secret else ""


async def _commit(
    call: Call,
    settings: ProtheusSettings,
    slug: str,
    verb: str,
    change: Callable[[Example | None], Example | None],
) -> Result:
    """After a conflict, `change` is applied again to what the repository then holds."""
    # Here and not only in the definition, which an operator may replace.
    if not SLUG.fullmatch(slug):
        message = "A slug has up to 80 lower-case letters, digits, - and _, as in saldo-por-filial."
        raise CallError(ErrorCode.INVALID_ARGUMENTS, message)
    async with open_folder(settings, call.tenant_id) as folder:
        for attempt in range(_ATTEMPTS):
            await asyncio.sleep(random.uniform(0.5, 1) * _RETRY_SECONDS * (2**attempt - 1))
            file = await folder.read(f"{slug}.md")
            new = change(Example.parse(file.text) if file else None)
            if new is None:
                advice = "Guarde-o antes com `salvar_exemplo`, ou veja `listar_exemplos`."
                return miss(f"Nenhum exemplo `{slug}` no repositório.", advice=advice)
            done = f"Exemplo `{slug}`, versão `{new.version}`"
            if file and file.text == new.to_text():
                return answer(f"{done}: já estava assim.", new.notice)
            try:
                commit = await folder.write(
                    f"{slug}.md", new.to_text(), over=file, message=f"{verb} o exemplo {slug}"
                )
            except ConflictError:
                continue
            what = "atualizado" if file else "criado"
            return answer(f"{done}: {what} no commit `{commit[:7]}`.", new.notice)
    message = "GitHub kept refusing: the branch is changing, or a rule protects it. Try again."
    raise CallError(ErrorCode.SOURCE_FAILED, message)
