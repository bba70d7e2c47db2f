"""Damaging documents and bytes at random."""

import copy

ODD_VALUES = (
    *(None, True, False, 0, -1, 1.5, 2**31, 2**63, 10**30, float("nan"), float("inf")),
    *("", " ", "\x00", "\ud800", "\n", "²", "٣", "ﬁ", "🙂", "{", "}", "{x", "{}", "{0}", "{a.b}"),
    *("%s", "'", '"', "\\", "(", "[", "*", ":", ":x", "-1", "1e999", "9" * 5000, "a" * 300),
    *([], {}, [[]], [None], [{}], {"": ""}, {"a": None}, {"type": "object"}, {"type": ["string"]}),
)
_ODD_BYTES = (b"\x00", b"\xff", b"\xef\xbb\xbf", b"\r", b"\n", b"\t", b"\\", b"9" * 30)
_PUNCTUATION = b"\"';,|:-[]{}<>&*!#=% "


def mutate(document, chance):
    """A copy in which a few parts are removed, renamed, swapped, garbled or made odd."""
    root = [copy.deepcopy(document)]
    for _ in range(chance.choice((1, 1, 2, 4))):
        places = list(_places(root))
        parent, key = chance.choice(places)
        other_parent, other_key = chance.choice(places)
        move = chance.randrange(6)
        if move == 0 and parent is not root:
            del parent[key]
        elif move == 1:
            parent[key] = copy.deepcopy(other_parent[other_key])
        elif move == 2 and isinstance(parent, dict):
            parent[str(other_key)] = parent.pop(key)
        elif move == 3 and isinstance(parent[key], str):
            raw = parent[key].encode(errors="replace")
            parent[key] = garble(raw, chance).decode(errors="replace")
        else:
            parent[key] = copy.deepcopy(chance.choice(ODD_VALUES))
    return root[0]


def garble(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice((1, 1, 2, 5))):
        start, source = (chance.randint(0, len(data)) for _ in range(2))
        piece = chance.choice(
            (
                b"",
                chance.randbytes(1),
                chance.choice(_ODD_BYTES),
                bytes([chance.choice(_PUNCTUATION)]),
                data[source : source + chance.randrange(40)],
            )
        )
        data[start : start + chance.choice((0, 1, 1, 8))] = piece
    return bytes(data)


def _places(node):
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    for key in keys:
        yield node, key
        yield from _places(node[key])
