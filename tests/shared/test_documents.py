import pytest

from shared.documents import DocumentError, read_document


@pytest.mark.parametrize("text", ["a: " + "[" * 100_000, "- " * 100_000], ids=["flow", "block"])
def test_deep_nesting_is_refused_without_a_crash(tmp_path, text):
    path = tmp_path / "deep.yaml"
    path.write_text(text)
    with pytest.raises(DocumentError, match="nesting"):
        read_document(path)


def read(tmp_path, text):
    path = tmp_path / "file.yaml"
    path.write_text(text)
    return read_document(path)


@pytest.mark.parametrize("level", ["[{}]", "{{<<: [{}]}}", "{{? [{}] : 1}}"])
def test_nine_levels_of_aliases_are_refused(tmp_path, level):
    lines = ["a0: &a0 {x: 1}"]
    for n in range(1, 10):
        aliases = ", ".join([f"*a{n - 1}"] * 9)
        lines.append(f"a{n}: &a{n} {level.format(aliases)}")
    with pytest.raises(DocumentError, match=r"line \d: aliases repeat"):
        read(tmp_path, "\n".join(lines))


def test_a_long_text_repeated_by_aliases_is_refused(tmp_path):
    with pytest.raises(DocumentError, match="aliases repeat"):
        read(tmp_path, f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 1000}]")


@pytest.mark.parametrize("text", ["a: &a [*a]", "a: &a {b: {c: *a}}", "a: &a {<<: *a}"])
def test_a_value_inside_itself_is_refused(tmp_path, text):
    with pytest.raises(DocumentError, match="line 1: this value holds an alias of itself"):
        read(tmp_path, text)


def test_ordinary_anchors_and_merge_keys_work(tmp_path):
    text = "base: &base {level: 1, branches: [SP01]}\npeople:\n" + "- {<<: *base, level: 2}\n" * 500
    assert read(tmp_path, text)["people"] == [{"level": 2, "branches": ["SP01"]}] * 500
