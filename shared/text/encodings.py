"""Bytes to text, for files and answers that do not say how they are encoded."""

# cp850 and Mac Roman are left out: with them, chardet misreads short texts in cp1252.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def encoding_of(raw: bytes) -> str:
    # With its language models it takes 34 MB, which a process that reads no such text is spared.
    import chardet

    found = chardet.detect(raw, include_encodings=_ENCODINGS, max_bytes=max(len(raw), 1))
    # It names none for what is full of control characters, as an ERP's padded export may be.
    return found["encoding"] or "cp1252"


def decode_text(raw: bytes) -> str:
    """A byte that its encoding does not define becomes U+FFFD."""
    return raw.decode(encoding_of(raw), errors="replace")
