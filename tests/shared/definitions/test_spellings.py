import pytest

from shared.definitions.arguments import ArgumentChecker
from shared.wire import CallError

TEXT = {"type": "string"}
WHOLE = {"type": "integer"}
NUMBER = {"type": "number"}
FLAG = {"type": "boolean"}
TEXTS = {"type": "array", "items": TEXT}
LINE = {"type": "object", "properties": {"qty": WHOLE, "note": TEXT}, "required": ["qty"]}


def read(schema, value, *, required=True):
    names = ["it"] if required else []
    checker = ArgumentChecker({"type": "object", "properties": {"it": schema}, "required": names})
    return checker.read({"it": value}, max_depth=8)


@pytest.mark.parametrize(
    ("schema", "sent", "meant"),
    [
        (TEXT, 1, "1"),
        (TEXT, 4410.0, "4410"),
        (TEXT, "007", "007"),
        (WHOLE, "15", 15),
        (WHOLE, " -015 ", -15),
        (WHOLE, "15.0", 15),
        (NUMBER, "1.5", 1.5),
        (NUMBER, "0.125", 0.125),
        (NUMBER, "1234.567", 1234.567),
        (FLAG, "False", False),
        ({"enum": [1, 2]}, "2", 2),
        ({"enum": ["1", "2"]}, 2, "2"),
        ({"type": ["string", "integer"]}, "2", "2"),
        ({"type": ["integer", "null"]}, "2", 2),
        (TEXTS, "a", ["a"]),
        (TEXTS, 7, ["7"]),
        (TEXTS, '["a", 7]', ["a", "7"]),
        (LINE, {"qty": "3", "note": None}, {"qty": 3}),
        ({"type": "array", "items": LINE}, {"qty": "3"}, [{"qty": 3}]),
    ],
)
def test_certain_spelling_is_read(schema, sent, meant):
    assert repr(read(schema, sent)) == repr({"it": meant})


@pytest.mark.parametrize(
    ("schema", "sent"),
    [
        (TEXT, None),
        (TEXT, True),
        (TEXT, 1.5),
        (TEXT, 2**53 + 2),
        (TEXT, ["a"]),
        (WHOLE, "1.500"),
        (WHOLE, "1.5"),
        (WHOLE, "quinze"),
        (WHOLE, "\u0661\u0665"),
        (WHOLE, ""),
        (WHOLE, True),
        (NUMBER, "1.500"),
        (NUMBER, "1,500"),
        (NUMBER, "NaN"),
        (FLAG, "sim"),
        (FLAG, 2),
        (TEXTS, "a, b"),
        (TEXTS, '["a"'),
        (LINE, {"qty": None}),
    ],
)
def test_doubtful_spelling_is_refused_by_name(schema, sent):
    with pytest.raises(CallError, match="Argument 'it"):
        read(schema, sent)


def test_null_leaves_an_optional_argument_out_unless_it_is_a_value():
    assert read(TEXT, None, required=False) == {}
    assert read({"type": ["string", "null"]}, None, required=False) == {"it": None}
