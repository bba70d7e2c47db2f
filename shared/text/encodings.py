"""Bytes to text, for files and answers that do not say how they are encoded."""

from collections.abc import Sequence

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
SHEET_ENCODINGS = (*_ENCODINGS, "cp850", "mac-roman")
"""With Excel's two for MS-DOS and Macintosh, which make chardet misread a lone word in cp1252."""
STATED_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp850", "mac-roman")
"""What a person may say that a sheet is in."""


def encoding_of(raw: bytes, *, among: Sequence[str] = _ENCODINGS) -> str:
    # With its language models it takes 28 MB, which a process that reads no such text is spared.
    import chardet

    found = chardet.detect(raw, include_encodings=among, max_bytes=max(len(raw), 1))
    # It takes an ERP's padded export for binary, which its `no_match_encoding` does not cover.
    return found["encoding"] or "cp1252"


def decode_text(raw: bytes) -> str:
    """A byte that its encoding does not define becomes U+FFFD."""
    return raw.decode(encoding_of(raw), errors="replace")
