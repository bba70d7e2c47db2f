"""What one check found."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "skipped", "warning", "FAILED"]
    subject: str
    detail: str = ""
    fix: str = ""

    def __str__(self) -> str:
        line = f"{self.verdict:<8}{self.subject}{': ' if self.detail else ''}{self.detail}"
        return f"{line}\n{'':<8}Fix: {self.fix}" if self.fix else line
