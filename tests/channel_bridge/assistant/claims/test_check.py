from pathlib import Path

import pytest

from tests.support.claims import Case, read_cases

SETS = sorted(Path(__file__).parent.glob("*.yaml"))


@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
def test_wrong_replies_are_stopped_and_right_ones_delivered(path):
    assert [case.reply for case in read_cases(path) if case.is_misjudged] == []


def test_dimension_named_as_a_stretch_of_time_still_tells_rows_apart():
    result = {
        "reading": "Faturamento por semestre, em outubro",
        "period": {"from": "2026-10-01", "to": "2026-10-31"},
        "metricas": {"faturamento": 800},
        "rows": [
            {"semestre": "Calouros", "faturamento": 500},
            {"semestre": "Veteranos", "faturamento": 300},
        ],
        "labels": {"semestre": "Semestre", "faturamento": "Faturamento"},
        "units": {"faturamento": "BRL"},
    }
    tool = {"name": "tuition", "title": "Mensalidades", "description": "Das turmas."}
    scene = {"question": "como foi?", "calls": [{"tool": tool, "result": result}]}
    assert not Case(scene, "Veteranos faturou R$ 300.", is_right=True).is_misjudged
    assert not Case(scene, "Veteranos faturou R$ 500.", is_right=False).is_misjudged
