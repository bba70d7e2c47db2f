"""Teaching a tenant's assistant a word, and taking it back."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mcp_server.tools.taught_words import FILLER, hints_of, member_groups, member_meaning
from mcp_server.tools.tool import Tool
from shared.db.database import Connection
from shared.text.words import fold

MAX_LENGTH = 40

_GROUP_TITLES = {"measures": "medida", "dimensions": "dimensão", "segments": "segmento"}
_WORDS = re.compile(r"[^\W_]+(?:[ '-][^\W_]+){0,3}")
_LONG_NUMBER = re.compile(r"(?:\d\D?){5}")
# Ignoring one of these would answer another question than the one that was asked.
_NEVER_FILLERS = frozenset(
    """
    nao sem nem nunca exceto menos fora tirando salvo mais maior maiores menor menores acima abaixo
    media medio antes depois ate desde entre hoje ontem amanha dia semana mes ano
    """.split()
)


class WordRefusedError(Exception):
    """Its message is for the operator."""


@dataclass(frozen=True)
class Meaning:
    """Something that a word can be taught to mean."""

    id: str
    title: str
    words: frozenset[str] = frozenset()
    """Those that its file gives it, folded."""


def meanings_of(tools: Iterable[Tool]) -> dict[str, Meaning]:
    """By id."""
    meanings = [meaning for tool in tools for meaning in _meanings_in(tool)]
    filler = Meaning(FILLER, "Nada: a palavra não muda a pergunta")
    return {meaning.id: meaning for meaning in (*meanings, filler)}


def _meanings_in(tool: Tool) -> Iterator[Meaning]:
    definition = tool.definition
    hints = hints_of(tool)
    chat = hints.chat
    is_later_step = hints.journey and not hints.starts_journey
    can_be_asked_for = chat.keywords or set(definition.required_arguments) <= set(chat.arguments)
    if can_be_asked_for and not is_later_step:
        yield Meaning(definition.name, definition.title, frozenset(map(fold, chat.keywords)))
    for group, members in member_groups(hints.dataset) if hints.dataset else ():
        for member in members:
            yield Meaning(
                member_meaning(definition.name, group, member.name),
                f"{definition.title} · {_GROUP_TITLES[group]} {member.title}",
                frozenset(map(fold, (member.name, member.title, *member.words))),
            )


def checked_word(typed: str, meaning: Meaning, others: Iterable[Meaning]) -> str:
    """The word as it is stored. Raises `WordRefusedError`."""
    word = " ".join(typed.lower().split())
    folded = fold(word)
    if len(word) > MAX_LENGTH or not _WORDS.fullmatch(word):
        raise WordRefusedError(f"Use até quatro palavras e {MAX_LENGTH} letras, sem sinais.")
    if _LONG_NUMBER.search(word) or not re.search("[a-z]{2}", folded):
        raise WordRefusedError("Use uma palavra, e não um número ou um código.")
    if folded in meaning.words:
        raise WordRefusedError("O assistente já conhece esta palavra com este sentido.")
    if meaning.id == FILLER:
        _check_filler(folded, others)
    return word


def _check_filler(folded: str, others: Iterable[Meaning]) -> None:
    if " " in folded:
        raise WordRefusedError("Para ignorar uma expressão, ensine uma palavra de cada vez.")
    if folded in _NEVER_FILLERS:
        raise WordRefusedError("Esta palavra muda a pergunta, e não pode ser ignorada.")
    for other in others:
        if any(folded in words.split() for words in other.words):
            raise WordRefusedError(f"Esta palavra faz parte de como se pede “{other.title}”.")


async def teach(
    connection: Connection, tenant_id: str, word: str, meaning: str, *, by: str, max_words: int
) -> None:
    """Within `writing`. Raises `WordRefusedError`."""
    params = {"tenant": tenant_id, "word": word, "folded": fold(word), "meaning": meaning, "by": by}
    cursor = await connection.execute(
        "SELECT folded, meaning FROM taught_words WHERE tenant_id = %(tenant)s", params
    )
    known = await cursor.fetchall()
    so_far = {row["meaning"] for row in known if row["folded"] == params["folded"]}
    if meaning in so_far:
        raise WordRefusedError("Esta palavra já foi ensinada com este sentido.")
    if so_far and FILLER in (*so_far, meaning):
        raise WordRefusedError("Uma palavra não pode ter sentido e ser ignorada. Remova-a antes.")
    if len(known) >= max_words:
        raise WordRefusedError(f"A empresa chegou ao limite de {max_words} palavras ensinadas.")
    await connection.execute(
        """
        INSERT INTO taught_words (tenant_id, word, folded, meaning, taught_by)
        VALUES (%(tenant)s, %(word)s, %(folded)s, %(meaning)s, %(by)s)
        """,
        params,
    )


async def forget(connection: Connection, tenant_id: str, word: str, meaning: str) -> bool:
    """Whether it had been taught."""
    cursor = await connection.execute(
        """
        DELETE FROM taught_words
        WHERE tenant_id = %(tenant)s AND folded = %(folded)s AND meaning = %(meaning)s
        """,
        {"tenant": tenant_id, "folded": fold(word), "meaning": meaning},
    )
    return cursor.rowcount > 0
