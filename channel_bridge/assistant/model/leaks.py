"""Telling a tool call that a model wrote as text, which is no reply, from prose."""

import re
from collections.abc import Iterable

from channel_bridge.clients.mcp import RemoteTool

_ANY_VENDORS = re.compile(
    "|".join(
        [
            # Tags and special tokens.
            r"</?(?:\w+:)?(?:tool|function|invoke|parameter|arg_|action|html\b)",
            r"<[|\uff5c]|[|\uff5c]>",
            r"\[/?(?:end_)?(?:tool|function|args\b|call_id)",
            r"\b(?:tool|function)_(?:calls?|code|use|name)\b|\b(?:functions|default_api)\.\w",
            # JSON, whole or in the middle of a sentence.
            r"\A(?:```\w*\s*)?\[?\s*\{\s*\"",
            r"[\"'](?:arguments|parameters|tool|function|action_input)[\"']\s*:",
            r"^\W*action[ _]input\W*:",
            # A function of any name, called as in Python or with an object.
            r"\b[a-z]+(?:_[a-z]+)+\s*(?:\(\s*(?:\w+\s*[=:]\s*[\"'\d]|\{)|\{\s*[\"'])",
        ]
    ),
    re.IGNORECASE | re.MULTILINE,
)


def leaks_a_call(text: str, tools: Iterable[RemoteTool], *, more_names: Iterable[str] = ()) -> bool:
    text = text.replace("\\", "")
    tools = list(tools)
    names = [*(tool.name for tool in tools), *more_names]
    arguments = {name for tool in tools for name in tool.input_schema.get("properties", {})}
    patterns = [*map(_as_called, names)]
    patterns += [rf"\b{re.escape(name)}[\"'`]?\s*[=:]" for name in arguments if _is_code(name)]
    is_ours = bool(patterns) and re.search("|".join(patterns), text, re.IGNORECASE)
    return bool(is_ours or _ANY_VENDORS.search(text))


def _as_called(name: str) -> str:
    """A name of several words is never Portuguese. A name such as `soma` needs its arguments."""
    words = [re.escape(word) for word in re.split(r"[_-]", name) if word]
    if len(words) > 1:
        return rf"(?<![^\W_]){'[_.-]?'.join(words)}(?![^\W_])"
    called = r"\((?!s\))|\s*\(\s*\w+\s*=|[`*]*:?\s*\{|\s+\w+=|[\"']\s*,\s*[\"']\w+[\"']\s*:"
    return rf"\b{re.escape(name)}(?:{called})|[\[<]{re.escape(name)}(?:[\]>](?!\()|\s\w+=)"


def _is_code(name: str) -> bool:
    return "_" in name or not name.islower()
