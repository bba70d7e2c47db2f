"""What one check found."""

from dataclasses import dataclass
from typing import Literal

_INDENT = " " * 8


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "skipped", "warning", "FAILED"]
    subject: str
    detail: str = ""
    fix: str = ""

    def __str__(self) -> str:
        text = self.verdict.ljust(len(_INDENT)) + self.subject
        if self.detail:
            text += f": {self.detail}"
        if self.fix:
            text += f"\n{_INDENT}Fix: {self.fix}"
        return text
