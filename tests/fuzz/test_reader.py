"""No word of a message is dropped in silence."""

import importlib.resources

import pytest

from channel_bridge.cli.evaluation import read_questions
from tests.support.reading import in_short, open_reader, read

# Words that narrow a question, and that no tool of the warehouse has.
QUALIFIERS = """
    líquido devolvido importado atacado varejo online consignado avariado parcelado industrial
    exportação garantia promoção bonificado noturno terceirizado reprovado frágil
""".split()
LEADS = ["", "", "de ", "do ", "com ", "sem ", "por ", "só ", "pra "]


@pytest.fixture(scope="module")
def reader():
    return open_reader()


@pytest.fixture(scope="module")
def understood(reader):
    packs = importlib.resources.files("tool_definitions")
    files = [packs / name / "evals" / "questions.yaml" for name in ("wms", "analises")]
    chats = [(*one.after, one.question) for file in files for one in read_questions(file)]
    return [messages for messages in chats if answer(reader, messages)]


def answer(reader, messages):
    """The calls that are made at once, with no word left to look up or to name."""
    readings = read(reader, *messages)
    return [] if any(one.doubts for one in readings) else list(map(in_short, readings))


def unknown_word(random):
    made_up = "".join(random.choice("bcdfgjlmnprtvxz") + random.choice("aeiou") for _ in range(4))
    return random.choice([made_up, random.choice(QUALIFIERS)])


def test_unknown_word_is_named_or_searched_for_wherever_it_is_added(reader, understood, chances):
    assert len(understood) > 100
    for random in chances(600):
        *earlier, text = random.choice(understood)
        word = unknown_word(random)
        words = text.rstrip("?").split()
        words.insert(random.randint(0, len(words)), random.choice(LEADS) + word)
        calls = answer(reader, [*earlier, " ".join(words)])
        assert not calls or word in " ".join(calls), " ".join(words)
