"""Seeded properties of the parsers. `make fuzz` runs the same tests for many more rounds."""

import os
from random import Random

import pytest


@pytest.fixture
def chances():
    """`chances(n)` gives `n` generators a round. A failure names the seed of the one in use."""
    rounds = int(os.environ.get("FUZZ_ROUNDS", 1))
    seed = int(os.environ.get("FUZZ_SEED", 0))
    last = None

    def generate(count):
        nonlocal last
        for case in range(count * rounds):
            last = f"{seed}:{case}"
            yield Random(last)

    yield generate
    print(f"The last case was Random({last!r}).")  # noqa: T201
