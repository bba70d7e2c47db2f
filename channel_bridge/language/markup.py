"""Markdown, as models write it, turned into the chat's markup: *bold*, _italic_ and ~struck~."""

import re
from collections.abc import Iterable
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

_MARKS = {"strong": "*", "em": "_", "s": "~"}
_MARK_AT_AN_EDGE = re.compile(r"(?<!\S)(?:[*_~]+[^\s`*_~][^\s`]*|[^\s`]*[^\s`*_~][*_~]+)(?!\S)")
_STAR_IN_A_CODE = r"(?<=[^\W_])\*(?=[^\W_])"
_FIGURE = re.compile(r"[\W\dR]*")
# Markdown takes neither `**Valor:**R$` nor `**Total: **30` for bold, though models write both.
_CRAMPED_BOLD = re.compile(r"(?<!\S)\*\*([^*\s][^*\n]*?)(?: +|(?<=:))\*\*(?=\w)")
# Stand-ins from the private use area, which Markdown passes through as letters.
_FIRST_STAND_IN = 0xF0000
_STAND_INS = re.compile("[\U000f0000-\U000ffffd]")


def literal(text: str) -> str:
    """The markup has no escape, so a word that it would read as formatting goes in backticks."""
    return _MARK_AT_AN_EDGE.sub(r"`\g<0>`", text)


def from_markdown(markdown: str, *, codes: Iterable[str] = ()) -> str:
    """`codes` are kept letter for letter, whatever marks they hold."""
    kept: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        kept.append(literal(match[0].strip("`")) if len(match[0]) > 1 else match[0])
        return chr(_FIRST_STAND_IN + len(kept) - 1)

    markdown = _CRAMPED_BOLD.sub(r"**\1** ", re.sub(r"<br ?/?>", " ", markdown))
    edged = sorted((code for code in codes if literal(code) != code), key=len, reverse=True)
    spellings = [f"`{re.escape(code)}`|{re.escape(code)}" for code in edged]
    text = re.sub("|".join([*spellings, _STAR_IN_A_CODE]), set_aside, _STAND_INS.sub("", markdown))
    rendered = _blocks(Node(_parser().parse(text)))
    restore = {_FIRST_STAND_IN + index: original for index, original in enumerate(kept)}
    return rendered.translate(restore).strip()


@cache
def _parser() -> MarkdownIt:
    # Without HTML and indented code, "<b>" stays text and an indented line stays prose.
    parser = MarkdownIt("commonmark", {"html": False})
    return parser.enable(["table", "strikethrough"]).disable(["code", "reference"])


def _blocks(parent: Node, separator: str = "\n\n") -> str:
    return separator.join(filter(None, map(_block, parent.children)))


def _block(node: Node) -> str:
    match node.type:
        case "heading":
            return f"*{_inline(node, inside={'strong'})}*" if _inline(node) else ""
        case "bullet_list" | "ordered_list":
            return "\n".join(map(_item, node.children))
        case "blockquote":
            return "\n".join(f"> {line}" for line in _blocks(node, "\n").splitlines())
        case "fence":
            return f"```{node.content.rstrip()}```"
        case "table":
            return _table(node)
    return _inline(node)


def _item(node: Node) -> str:
    marker = f"{node.info}." if node.info else "•"
    return f"{marker} " + _blocks(node, "\n").replace("\n", "\n  ")


def _table(node: Node) -> str:
    """A phone has no room for columns, so each row is a line."""
    rows = [row for section in node.children for row in section.children]
    header, *body = [[_inline(cell) for cell in row.children] for row in rows]
    # Two columns are a name and its value, unless the first holds figures too.
    if len(header) == 2 and not any(_FIGURE.fullmatch(row[0]) for row in body):
        return "\n".join(f"• {name}: {value}" for name, value in body)
    lines = []
    for row in body:
        cells = [f"{name}: {value}" for name, value in zip(header, row, strict=False)]
        lines.append("• " + " · ".join(cells))
    return "\n".join(lines)


def _inline(node: Node, inside: set[str] | frozenset[str] = frozenset()) -> str:
    text = "".join(_inline(child, inside | {node.type}) for child in node.children)
    match node.type:
        case "text":
            return node.content
        case "code_inline":
            return f"`{node.content}`"
        case "softbreak" | "hardbreak":
            return "\n"
        case "link" | "image":
            url = str(node.attrs.get("href") or node.attrs.get("src") or "")
            if url and text and url != text:
                return f"{text} ({url})"
            return url or text
        case kind if kind in _MARKS and kind not in inside:
            # Marks do not reach across lines.
            return "\n".join(f"{_MARKS[kind]}{line}{_MARKS[kind]}" for line in text.split("\n"))
    return text
