"""The tools that search and read the wiki."""

import re
from sqlite3 import Connection, Row

from mcp_server.pack_api import fold
from tool_definitions.protheus.answers import Page, Result, answer, code, in_parts, miss
from tool_definitions.protheus.documents import Document
from tool_definitions.protheus.example_files import Example
from tool_definitions.protheus.index.files import on_index
from tool_definitions.protheus.index.search import near_words, nearest, rows_of, search_sections
from tool_definitions.protheus.index.words import stem_text

_EXCERPT_CHARACTERS = 400
_LEAD_CHARACTERS = 80
_SECTIONS = """
    SELECT sections.*, title, iif(is_example, pages.text, NULL) AS example
    FROM sections CROSS JOIN pages USING (slug)
"""


@on_index
def search(db: Connection, termo: str, limite: int = 10, pagina: int = 1) -> Result:
    page = Page(pagina, limite)
    found = search_sections(db, termo, page.needed)
    if not found:
        words = map(code, near_words(db, "section_search", termo))
        return miss(f"Nada para {code(termo)} no wiki.", words, _some_pages(db))
    hits = (_hit(row, termo) for row in rows_of(db, _SECTIONS, "sections", page.of(found)))
    return answer(*hits, page.note(found))


@on_index
def read(db: Connection, pagina: str, parte: int = 1) -> Result:
    slug = re.sub(r"(?i)^\.?/+|(?:\.md|\.markdown|/)?(?:#.*)?$", "", pagina.strip())
    slugs = dict(db.execute("SELECT slug, folded_slug FROM pages").fetchall())
    matches = _matching(slug.replace("\\", "/") or "index", slugs)
    if len(matches) != 1:
        near = matches or nearest(fold(slug), list(slugs), 5, score=50)
        problem = "Há mais de uma página" if matches else "Nenhuma página"
        advice = "`buscar_wiki` mostra o caminho de cada página."
        return miss(f"{problem} {code(pagina)} no wiki.", map(code, near[:20]), advice)
    page = db.execute("SELECT * FROM pages WHERE slug = ?", matches).fetchone()
    heading = f"Página {code(page['slug'])}"
    if page["is_example"]:
        example = Example.parse(page["text"])
        return in_parts(f"{heading}\n\n{example.notice}", example.body, parte)
    return in_parts(heading, Document.parse(page["text"]).body, parte)


def _matching(slug: str, folded_by_slug: dict[str, str]) -> list[str]:
    """The page of that path, else those that end so. A folder stands for its index."""
    if slug in folded_by_slug:
        return [slug]
    wanted = [fold(slug), f"{fold(slug)}/index", f"{fold(slug)}/readme"]
    endings = tuple(f"/{name}" for name in wanted)
    whole = [slug for slug, folded in folded_by_slug.items() if folded in wanted]
    return whole or [slug for slug, folded in folded_by_slug.items() if folded.endswith(endings)]


def _hit(section: Row, term: str) -> str:
    place = " > ".join(dict.fromkeys(filter(None, [section["title"], section["heading"]])))
    lines = [f"## {place}", f"Página: {code(section['slug'])}"]
    if section["example"]:
        lines.append(Example.parse(section["example"]).notice + "\n")
    excerpt = _excerpt(section["text"], term)
    if excerpt:
        lines.append(excerpt)
    return "\n".join(lines)


def _excerpt(text: str, term: str) -> str:
    """From a little before the line that holds most of the words."""
    wanted = stem_text(term).split()

    def score(piece: re.Match[str]) -> int:
        stems = f" {stem_text(piece[0])}"
        return sum(f" {word}" in stems for word in wanted)

    text = re.sub(r"(?m)^ *(?:```|~~~).*$", "", text).strip()
    best = max(re.finditer(r"\S.{0,200}\S*", text), key=score, default=None)
    start = best.start() if best and best.end() > _EXCERPT_CHARACTERS else 0
    start = text.rfind(" ", 0, max(start - _LEAD_CHARACTERS, 0)) + 1
    end = start + _EXCERPT_CHARACTERS
    excerpt = text[start:end]
    if start > 0:
        excerpt = f"…{excerpt}"
    if end < len(text):
        excerpt = f"{excerpt}…"
    return "\n".join(f"> {line}" for line in excerpt.splitlines() if line.strip())


def _some_pages(db: Connection) -> str:
    slugs = [row[0] for row in db.execute("SELECT slug FROM pages WHERE NOT is_example LIMIT 8")]
    return f"Algumas páginas: {', '.join(map(code, slugs))}." if slugs else "O wiki está vazio."
