"""The tools that read examples: the repository's as they are now, over the index's."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from pathlib import PurePosixPath

from mcp_server.pack_api import Call, CallError
from tool_definitions.protheus.answers import Page, Result, answer, code, grid, in_parts, miss
from tool_definitions.protheus.example_files import UNTESTED, WARNING, Example
from tool_definitions.protheus.github import MAX_LISTED, File, Folder, open_folder
from tool_definitions.protheus.index.files import find_index, no_index, open_index
from tool_definitions.protheus.index.search import nearest
from tool_definitions.protheus.settings import current_settings

SLUG = re.compile(r"[a-z0-9][a-z0-9_-]{0,79}")

_EXAMPLES_A_PAGE = 100


async def list_(call: Call, status: str | None = None, pagina: int = 1) -> Result:
    texts, caveat = await _texts(call, _every_file)
    examples = await asyncio.to_thread(_parse_all, texts)
    found = sorted(slug for slug, example in examples.items() if status in (None, example.status))
    if not found:
        advice = f"`salvar_exemplo` guarda um. {caveat}".strip()
        sentence = f"Nenhum exemplo com status `{status}`." if status else "Nenhum exemplo."
        return miss(sentence, advice=advice)
    page = Page(pagina, _EXAMPLES_A_PAGE)
    rows = [
        [slug, examples[slug].title, examples[slug].meta.get("tipo", ""), examples[slug].status]
        for slug in page.of(found)
    ]
    return answer(
        grid(["Slug", "Título", "Tipo", "Status"], rows),
        WARNING if any(examples[slug].status == UNTESTED for slug in page.of(found)) else "",
        f"O GitHub lista só {MAX_LISTED} arquivos por pasta." if len(texts) >= MAX_LISTED else "",
        caveat,
        page.note(found),
    )


async def read(call: Call, slug: str, parte: int = 1) -> Result:
    async def the_file(folder: Folder) -> dict[str, File]:
        file = await folder.read(f"{slug}.md") if SLUG.fullmatch(slug) else None
        return {slug: file} if file else await _every_file(folder)

    texts, caveat = await _texts(call, the_file)
    if slug not in texts:
        near = map(code, nearest(slug, list(texts), 5, score=50))
        return miss(
            f"Nenhum exemplo {code(slug)}.", near, f"Veja `listar_exemplos`. {caveat}".strip()
        )
    example = Example.parse(texts[slug])
    heading = [f"Exemplo {code(slug)}, versão `{example.version}`", example.notice, caveat]
    return in_parts("\n\n".join(filter(None, heading)), example.body, parte)


async def _texts(
    call: Call, fetch: Callable[[Folder], Awaitable[dict[str, File]]]
) -> tuple[dict[str, str], str]:
    """Each example's file by slug, and a caveat if the repository could not be read."""
    settings = current_settings()
    indexed = await asyncio.to_thread(_indexed, call)
    if not settings.exemplos_repo:
        if indexed is None:
            raise no_index(call)
        return indexed, ""
    try:
        async with open_folder(settings, call.tenant_id) as folder:
            files = await fetch(folder)
    except CallError as error:
        if not indexed:
            raise
        return indexed, f"Isto vem do índice e pode estar desatualizado: {error.message}"
    return (indexed or {}) | {slug: file.text for slug, file in files.items()}, ""


async def _every_file(folder: Folder) -> dict[str, File]:
    shas = {name: sha for name, sha in (await folder.listing()).items() if _slug_of(name)}
    return {_slug_of(name): file for name, file in (await folder.read_many(shas)).items()}


def _parse_all(texts: dict[str, str]) -> dict[str, Example]:
    return {slug: Example.parse(text) for slug, text in texts.items()}


def _slug_of(name: str) -> str:
    slug = name.removesuffix(".md")
    return slug if slug != name and SLUG.fullmatch(slug) else ""


def _indexed(call: Call) -> dict[str, str] | None:
    path = find_index(call)
    if path is None:
        return None
    texts: dict[str, str] = {}
    with open_index(path) as db:
        for slug, text in db.execute("SELECT slug, text FROM pages WHERE is_example"):
            name = PurePosixPath(slug).name
            texts[slug if name in texts else name] = text
    return texts
