import pytest

from shared.text.encodings import decode_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["", "1", "é", "Luís\n", "SENHA=abcé", '{"name": "José"}', "\x1b[0m oi", "R$ 5 — €"]
)
def test_short_text_reads_back(text, encoding):
    assert decode_text(text.encode(encoding)) == text


def test_a_byte_that_cp1252_lacks_spoils_only_itself():
    assert decode_text(b"Jo\xe3o \x81") == "João \ufffd"
