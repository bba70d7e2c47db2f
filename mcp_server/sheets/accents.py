"""Checking decoded text for signs that it was read in the wrong encoding."""

import codecs
import re
from collections.abc import Iterable

from mcp_server.sheets.remarks import Remark, quoted, warning

_MAX_SAMPLES = 3
_RARE_ENCODINGS = ("cp850", "mac-roman")
_UTF8_LETTER = re.compile(rb"\xc3[\x80-\xbf]")
_LOWER = "áàâãäçéèêëíìîïñóòôõöøúùüß"
_UPPER = "ÁÀÂÃÄÇÉÈÊËÍÏÑÓÔÕÖØÚÜ"
_LETTER = f"[A-Za-z{_LOWER}{_UPPER}]"
_APOSTROPHES = "\u2019\xb4"
_MARKS = "\u2018“”\u2013—•…®™°²³§"
# What Portuguese in cp1252, cp850 or Mac Roman becomes when it is read as another of them.
_ODD_SPELLING = re.compile(
    "|".join(
        [
            f"[^\0-\x7f\xa0\xadºª{_LOWER}{_UPPER}{_APOSTROPHES}{_MARKS}]",
            f"{_LETTER}[{_MARKS}]{_LETTER}",
            f"[a-ce-z][{_APOSTROPHES}][a-z]",
            "[A-Za-z]\xa0[a-ce-z]|\\b[A-Z]\xa0|[A-Z]{2}…",
            f"[a-z][{_UPPER}]|[A-Z]{{2}}[{_LOWER}]|[{_LOWER}][A-Z]|[A-Z][{_UPPER}][a-z]",
            "(?i:ç[b-df-hj-np-tv-z]|[b-df-hjkmpqstv-z]ç|\\bç|joço)",
            r"\b[êîòÖ]|Ç(?![\w.])|Õ[A-DF-Z]|[AEIOU]Ö",
        ]
    )
)


class AccentCheck:
    def __init__(self, encoding: str, *, is_stated: bool) -> None:
        self._encoding = encoding
        codec = codecs.lookup(encoding).name
        is_unicode = codec.startswith("utf")
        # Text that was garbled before it was saved as Unicode went through cp1252.
        self._code_page = "cp1252" if is_unicode else codec
        self._is_guess = not is_stated and not is_unicode
        self._is_rare = codec in _RARE_ENCODINGS
        self._samples: dict[str, list[str]] = {
            "garbled": [],
            "odd_accents": [],
            "rare_encoding": [],
        }
        self._first_rows: dict[str, int] = {}

    def see(self, number: int, texts: Iterable[str]) -> None:
        for text in texts:
            problem = None if text.isascii() else self._problem_of(text)
            if problem and len(self._samples[problem]) < _MAX_SAMPLES:
                self._samples[problem].append(text.strip(" "))
                self._first_rows.setdefault(problem, number)

    def warnings(self) -> list[Remark]:
        """Only the gravest, since they have one cause."""
        for problem, texts in self._samples.items():
            if texts:
                sample = ", ".join(map(quoted, dict.fromkeys(texts)))
                if problem == "rare_encoding":
                    return [warning(problem, self._encoding, sample)]
                row = self._first_rows[problem]
                return [warning(problem, self._encoding, sample, row=row, is_serious=True)]
        return []

    def _problem_of(self, text: str) -> str | None:
        if "\ufffd" in text or _UTF8_LETTER.search(text.encode(self._code_page, "replace")):
            return "garbled"
        if not self._is_guess:
            return None
        if _ODD_SPELLING.search(text):
            return "odd_accents"
        return "rare_encoding" if self._is_rare else None
