"""A search's regular expression as LIKE patterns, since SQL Server before 2025 has nothing else.

LIKE has classes of characters, and neither alternatives nor repetition. Writing out every way to
match "M8 x 40" would take thousands of patterns. So an expression becomes a chain of steps, each a
short list of pieces, and the database joins them, keeping only the beginnings that a name has.
"""

import re
from collections import deque
from collections.abc import Callable

_MOST_REPEATS = 4
"""Of `*` and `+`, which stand between the parts of a size and after a decimal."""
_LARGEST_MERGED_STEP = 8
_START = "\x02"
_END = "\x03"
_TOKEN = re.compile(r"\[[^]]+]|.", re.DOTALL)
_AS_LIKE = {"^": _START, "$": _END, ".": "_", "%": "[%]", "_": "[_]"}

_Step = list[str]
_Chain = list[_Step]
"""It matches one piece of each step, one after the other."""


def like_condition(column: str, expression: str, bind: Callable[[str], str]) -> str:
    """`expression` keeps to the syntax of `shared.text.search_terms`."""
    tests = [_chain_condition(column, chain, bind) for chain in chains_of(expression)]
    return f"({' OR '.join(tests)})"


def chains_of(expression: str) -> list[_Chain]:
    """The first step's pieces begin with `%`, and the last's end with it, unless anchored."""
    chains = _alternatives(deque(_TOKEN.findall(expression)))
    for chain in chains:
        chain[0] = [each.lstrip(_START) if each[:1] == _START else f"%{each}" for each in chain[0]]
        chain[-1] = [each.rstrip(_END) if each[-1:] == _END else f"{each}%" for each in chain[-1]]
    return chains


def _chain_condition(column: str, chain: _Chain, bind: Callable[[str], str]) -> str:
    if len(chain) == 1:
        return " OR ".join(f"{column} LIKE {bind(piece)}" for piece in chain[0])
    tables = []
    so_far = "guarita_piece"
    for number, step in enumerate(chain):
        pieces = ", ".join(f"({bind(piece)})" for piece in step)
        rest = "" if number == len(chain) - 1 else " + '%'"
        # TOP cuts nothing. It keeps the planner from joining all the steps before it tests any.
        tables.append(
            f"(SELECT TOP {len(step)} {so_far} AS guarita_start "
            f"FROM (VALUES {pieces}) guarita_pieces (guarita_piece) "
            f"WHERE {column} LIKE {so_far}{rest}) guarita_step_{number}"
        )
        so_far = f"guarita_step_{number}.guarita_start + guarita_piece"
    return f"EXISTS (SELECT 1 FROM {' CROSS APPLY '.join(tables)})"


def _alternatives(tokens: deque[str]) -> list[_Chain]:
    """Reads up to the parenthesis that closes them."""
    chains = _sequence(tokens)
    while tokens and tokens.popleft() == "|":
        chains += _sequence(tokens)
    return _either(chains)


def _sequence(tokens: deque[str]) -> list[_Chain]:
    chains = [[[""]]]
    while tokens and tokens[0] not in "|)":
        symbol = tokens.popleft()
        item = _alternatives(tokens) if symbol == "(" else [[[_AS_LIKE.get(symbol, symbol)]]]
        if tokens and tokens[0] in "?*+":
            item = _repeated(item, tokens.popleft())
        chains = _followed_by(chains, item)
    return chains


def _repeated(item: list[_Chain], mark: str) -> list[_Chain]:
    chains = [] if mark == "+" else [[[""]]]
    run = [[[""]]]
    for _ in range(1 if mark == "?" else _MOST_REPEATS):
        run = _followed_by(run, item)
        chains += run
    return _either(chains)


def _either(chains: list[_Chain]) -> list[_Chain]:
    pieces = [piece for chain in chains if len(chain) == 1 for piece in chain[0]]
    longer = [chain for chain in chains if len(chain) > 1]
    return [[list(dict.fromkeys(pieces))], *longer] if pieces else longer


def _followed_by(firsts: list[_Chain], seconds: list[_Chain]) -> list[_Chain]:
    return [
        [*first[:-1], *_merged(first[-1], second[0]), *second[1:]]
        for first in firsts
        for second in seconds
    ]


def _merged(one: _Step, other: _Step) -> _Chain:
    if 1 in (len(one), len(other)) or len(one) * len(other) <= _LARGEST_MERGED_STEP:
        return [list(dict.fromkeys(first + second for first in one for second in other))]
    return [one, other]
