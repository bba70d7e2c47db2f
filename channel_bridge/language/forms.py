"""Finding the words that ask for a chart, a spreadsheet, a PDF or plain text."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from channel_bridge.language.cues import is_everyday
from channel_bridge.language.words import Word, is_typo_of, split_words
from shared.text.words import fold
from shared.wire import Form

Named = Form | Literal["pdf"]


def _by_word(**words: str) -> dict[str, Named]:
    forms: tuple[Named, ...] = ("chart", "spreadsheet", "pdf", "text")
    return {word: form for form in forms for word in words.get(form, "").split()}


_NOUNS = _by_word(
    chart="grafico graficos graficozinho graf chart dashboard",
    spreadsheet="planilha planilhas planilhinha excel exel ecxel xlsx xls csv",
    pdf="pdf",
)
# These name a form only after "em", or something like it.
_WEAK_NOUNS = _by_word(
    chart="imagem figura", spreadsheet="arquivo anexo tabela", text="texto mensagem"
)
_VERBS = _by_word(
    chart="plota plotar plote desenha desenhar desenhe graficamente visualmente",
    spreadsheet="exporta exportar exporte planilhar planilhado",
)
_IN = ("em", "num", "numa", "formato", "forma")
# From the noun backwards, as in "em um formato de planilha".
_LEADS_IN = (
    ("de",),
    ("formato", "forma", "arquivo"),
    ("o", "a", "os", "as", "um", "uma", "esse", "essa"),
    ("em", "num", "numa", "no", "na", "como", "pra", "pro", "para", "por", "via", "com", "do"),
)
_MAKING = frozenset(
    """
    gera gerar gere monta montar monte cria criar crie faz faca fazer coloca colocar coloque bota
    botar poe joga jogar jogue transforma transformar transforme converte converter converta salva
    salvar baixar prefiro prepara preparar prepare
    """.split()
)
_QUESTIONS = frozenset("quanto quantos quantas quem qual quais que".split())
_TOKEN = re.compile(r"\w(?:[\w'./-]*\w)?")
_KIND = re.compile(r" (?:de |em )?(?:barras?|colunas?|linhas?|pizza|rosca|area)\b(?! de\b)")
_REFUSAL = re.compile(r"\b(?:sem|nao (?:quero|precisa|manda))$")
_HOW_TO = re.compile(r"^como (?:e que )?(?:eu |se )?(?:faco|faz|posso|\w+[aei]r)\b")
# What is left must not open as a follow-up does.
_LOOSE_OPENING = re.compile(r"^(?:d[eoa]s?|com|sobre) ", re.IGNORECASE)
_TOP = re.compile(
    r"\btop ?\d|\b\d+ (?:\w+ ){0,2}?(?:maiores|menores|melhores|piores|principais|mais|menos|que)\b"
)
_LONGEST = 600


@dataclass(frozen=True)
class FormWords:
    form: Named
    rest: str
    """The message without them."""


def find_form(text: str, is_known: Callable[[Word], bool]) -> FormWords | None:
    """After a word that is not known they are part of a name, as in "papel gráfico"."""
    if len(text) > _LONGEST or _HOW_TO.search(fold(text)):
        return None
    tokens = list(_TOKEN.finditer(text))
    keys = [fold(token[0]) for token in tokens]
    forms: set[Named] = set()
    taken: set[int] = set()
    for position in range(len(keys)):
        form = _form_at(keys, position)
        if form is None:
            continue
        start = _start_of_phrase(keys, position)
        follows_a_word = text[: tokens[position].start()].rstrip()[-1:].isalnum()
        is_bare = start == position and keys[position] not in _VERBS and position - 1 not in taken
        if follows_a_word and is_bare and not _ends_no_name(keys[position - 1], is_known):
            continue
        refusal = _REFUSAL.search(" ".join(keys[:start]))
        kind = _KIND.match(" ".join(["", *keys[position + 1 :]])) if form == "chart" else None
        forms.add("text" if refusal else form)
        taken.update(range(start - _word_count(refusal), position + 1 + _word_count(kind)))
    if not taken:
        return None
    taken.update(position for position in range(max(taken)) if keys[position] in _MAKING)
    for position in sorted(taken, reverse=True):
        text = text[: tokens[position].start()] + text[tokens[position].end() :]
    rest = _LOOSE_OPENING.sub("", " ".join(text.split()).strip(" ,:;-"))
    # "exporta o gráfico" is a chart, and "exporta em PDF" a PDF.
    preferred: tuple[Named, ...] = ("chart", "pdf", "spreadsheet", "text")
    return FormWords(next(form for form in preferred if form in forms), rest)


def names_a_top(words: Sequence[Word]) -> bool:
    """As in "top 20" and "os cinco maiores"."""
    return _TOP.search(" ".join(word.key for word in words)) is not None


def _form_at(keys: Sequence[str], position: int) -> Named | None:
    key = keys[position]
    before = [word for word in keys[:position] if word != "de"]
    if key in _VERBS:
        # "quanto a gente exporta" asks for no file.
        return _VERBS[key] if _QUESTIONS.isdisjoint(before) else None
    if key in _WEAK_NOUNS:
        return _WEAK_NOUNS[key] if before and before[-1] in _IN else None
    if key in ("grafica", "graficas"):
        return None
    slips = (word for word in ("grafico", "planilha") if is_typo_of(key, word))
    return _NOUNS.get(next(slips, key))


def _start_of_phrase(keys: Sequence[str], position: int) -> int:
    for words in _LEADS_IN:
        if position and keys[position - 1] in words:
            position -= 1
    return position


def _ends_no_name(key: str, is_known: Callable[[Word], bool]) -> bool:
    words = split_words(key)
    return key in _MAKING or all(is_everyday(w) or w.has_digit or is_known(w) for w in words)


def _word_count(found: re.Match[str] | None) -> int:
    return len(found[0].split()) if found else 0
