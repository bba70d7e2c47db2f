import pytest

from shared.documents import DocumentError, read_document


@pytest.mark.parametrize("text", ["a: " + "[" * 100_000, "- " * 100_000], ids=["flow", "block"])
def test_deep_nesting_is_refused_without_a_crash(tmp_path, text):
    path = tmp_path / "deep.yaml"
    path.write_text(text)
    with pytest.raises(DocumentError, match="nesting"):
        read_document(path)
