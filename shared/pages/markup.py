"""The assistant's bold and italics, shown on a page as WhatsApp shows them."""

import re

from markupsafe import Markup, escape

_TAGS = {"*": "strong", "_": "em"}
_MARKED = re.compile(r"(?<![\w*])([*_])([^\s*_](?:[^\n*_]*[^\s*_])?)\1(?![\w*])")


def marked(text: str) -> Markup:
    def tag(match: re.Match[str]) -> str:
        name = _TAGS[match[1]]
        return f"<{name}>{match[2]}</{name}>"

    return Markup(_MARKED.sub(tag, str(escape(text))))  # noqa: S704 - escaped first
