"""An example as a Markdown file, and when it counts as tested."""

import hashlib
import re
from dataclasses import dataclass, replace
from typing import Final

import yaml

from tool_definitions.protheus.documents import Document, fenced

TESTED: Final = "avaliada"
UNTESTED: Final = "nao-avaliada"
WARNING: Final = (
    f"> ⚠️ **{UNTESTED}**: ninguém registrou ter compilado, executado ou testado este código "
    "em um Protheus. Revise e teste antes de usar."
)

_NOTICE = re.compile(rf"\A> (?:⚠️ \*\*{UNTESTED}|✅ \*\*{TESTED})\*\*.*\n*")


@dataclass(frozen=True)
class Example:
    meta: dict[str, str]
    body: str
    """Without the notice of its state, which is never taken on trust from the file."""
    title: str
    fingerprint: str
    """Of all its code."""

    @classmethod
    def of(cls, document: Document) -> "Example":
        code = "\0".join(fence.content for fence in document.fences)
        fingerprint = hashlib.sha256(code.encode()).hexdigest()
        return cls(
            meta=document.meta,
            body=_NOTICE.sub("", document.body),
            title=document.title,
            fingerprint=fingerprint,
        )

    @classmethod
    def parse(cls, text: str) -> "Example":
        return cls.of(Document.parse(text))

    @classmethod
    def new(cls, meta: dict[str, str], description: str, code: str, language: str) -> "Example":
        # The description comes last, where a fence left open in it cannot swallow the code.
        parts = [f"# {meta['titulo']}", fenced(code, language), description]
        return cls.of(Document(meta, "\n\n".join(filter(None, parts))))

    @property
    def version(self) -> str:
        return self.fingerprint[:12]

    @property
    def status(self) -> str:
        """A test vouches for the code that it ran, so an edit made anywhere undoes it."""
        claims_test = self.meta.get("status") == TESTED
        says_how = bool(self.meta.get("como_testou", "").strip())
        is_same_code = self.meta.get("codigo_testado") == self.fingerprint
        return TESTED if claims_test and says_how and is_same_code else UNTESTED

    @property
    def notice(self) -> str:
        if self.status == UNTESTED:
            return WARNING
        return f"> ✅ **{TESTED}**. Como foi testado: {' '.join(self.meta['como_testou'].split())}"

    def tested(self, how: str, by: str) -> "Example":
        record = {"como_testou": how, "avaliado_por": by, "codigo_testado": self.fingerprint}
        return replace(self, meta={**self.meta, "status": TESTED, **record})

    def succeeding(self, old: "Example | None") -> "Example":
        """With the old one's test, if that ran the same code."""
        if old and old.status == TESTED and old.fingerprint == self.fingerprint:
            return self.tested(old.meta["como_testou"], old.meta.get("avaliado_por", ""))
        return self

    def to_text(self) -> str:
        # On one line, no value can pass for the end of the front matter.
        meta = {key: " ".join(value.split()) for key, value in self.meta.items() if value}
        front = yaml.safe_dump(
            meta | {"status": self.status}, allow_unicode=True, sort_keys=False, width=2**31
        )
        return f"---\n{front}---\n\n{self.notice}\n\n{self.body}\n"


def is_example(slug: str, document: Document) -> bool:
    """It states an example's status, or it is code in a folder named for examples."""
    if document.meta.get("status") in (TESTED, UNTESTED):
        return True
    folders = slug.lower().split("/")[:-1]
    return "exemplos" in folders and bool(document.fences)
