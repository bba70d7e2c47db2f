from pathlib import Path

import pytest

from tests.support.claims import read_cases

SETS = sorted(Path(__file__).parent.glob("*.yaml"))


@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
def test_wrong_replies_are_stopped_and_right_ones_delivered(path):
    assert [case.reply for case in read_cases(path) if case.is_misjudged] == []
