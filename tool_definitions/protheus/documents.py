"""Markdown files: their front matter, title, sections and code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)---[ \t]*(?:\n|$)", re.DOTALL)


@dataclass(frozen=True)
class Document:
    meta: dict[str, str]
    body: str

    @classmethod
    def parse(cls, text: str) -> "Document":
        """Front matter that is not YAML stays part of the body."""
        text = unix_lines(text)
        match = _FRONT_MATTER.match(text)
        meta = _front_matter(match[1]) if match else None
        if match is None or meta is None:
            return cls({}, text.strip("\n"))
        return cls(meta, text[match.end() :].strip("\n"))

    @property
    def title(self) -> str:
        first_heading = next((heading for heading, _ in self.sections() if heading), "")
        return self.meta.get("titulo") or self.meta.get("title") or first_heading

    @property
    def fences(self) -> list[Token]:
        return [token for token in self._blocks if token.type == "fence"]

    def sections(self) -> Iterator[tuple[str, str]]:
        """Each heading with the text up to the next one. What precedes the first has none."""
        lines = self.body.split("\n")
        heading = ""
        start = 0
        for token, inline in pairwise(self._blocks):
            if token.type == "heading_open" and token.map:
                yield heading, "\n".join(lines[start : token.map[0]]).strip()
                heading = " ".join(inline.content.split())
                start = token.map[1]
        yield heading, "\n".join(lines[start:]).strip()

    @cached_property
    def _blocks(self) -> list[Token]:
        return MarkdownIt().disable("inline").parse(self.body)


def _front_matter(text: str) -> dict[str, str] | None:
    try:
        meta = yaml.load(text, yaml.BaseLoader)  # noqa: S506 - it builds only text
    except (yaml.YAMLError, RecursionError):
        return None
    if not isinstance(meta, dict):
        return None
    return {key: value for key, value in meta.items() if isinstance(value, str)}


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def fenced(code: str, language: str = "") -> str:
    """In a fence longer than any inside it, so that the code cannot end it."""
    longest = max((len(run) for run in re.findall("`+", code)), default=0)
    fence = "`" * max(3, longest + 1)
    return f"{fence}{language}\n{code}\n{fence}"
