import pytest

from shared.subscriptions.alerts import SETTLING_CHECKS, AlertState, check
from shared.subscriptions.watches import MissingFieldError, RowsWatched, Watch
from shared.subscriptions.wire import Condition

LOW = {"op": "lt", "value": 200}
ROWS = RowsWatched(field="rows", keys=("code",), names=("code",))


def watch_of(condition, rows=None):
    condition = Condition.model_validate({"field": "x", **condition})
    return Watch(condition=condition, path=("x",), rows=rows, label="X")


def told(watch, results, periods=None):
    """Pairs of the check's number and what it said."""
    state = AlertState()
    said = []
    for number, result in enumerate(results):
        period = periods[number] if periods else None
        state, news = check(watch, state, watch.observe(result), period=period)
        # As it is stored between checks.
        state = AlertState.model_validate(state.model_dump(exclude_defaults=True))
        said += [(number, f"{one.name} {one.kind}".strip()) for one in news]
    return said


def told_of(values, condition=LOW, **options):
    return told(watch_of(condition), [{"x": value} for value in values], **options)


def rows(truncated=False, **values):
    return {"rows": [{"code": code, "x": x} for code, x in values.items()], "truncated": truncated}


def test_it_speaks_at_once_and_recovers_when_that_has_lasted():
    assert told_of([300, 150, 100, 300, 300, 300]) == [(1, "fired"), (4, "recovered")]


def test_figure_that_hovers_around_its_limit_speaks_once():
    assert told_of([199, 201, 201, 201] * 20) == [(0, "fired")]


def test_narrow_recovery_is_told_once_it_has_settled():
    assert told_of([199, *[200] * 20]) == [(0, "fired"), (SETTLING_CHECKS, "recovered")]


def test_figure_that_swings_widely_falls_silent_after_a_relapse():
    assert told_of([0, 900, 900] * 20) == [(0, "fired"), (2, "recovered"), (3, "fired")]


@pytest.mark.parametrize("unknown", [None, "n/d", True, [1]])
def test_unknown_changes_nothing(unknown):
    assert told_of([300, unknown, 100, unknown, unknown, unknown, 100]) == [(2, "fired")]


def test_zero_and_a_number_sent_as_text_are_figures():
    assert told_of([0]) == told_of(["199.90"]) == [(0, "fired")]


def test_new_day_is_no_recovery_and_may_speak_again():
    passed_goal = {"op": "gt", "value": 100}
    said = told_of([150, 0, 0, 0, 150], passed_goal, periods="abbbb")
    assert said == [(0, "fired"), (4, "fired")]


@pytest.mark.parametrize("states", [("a", "b", "c"), (0, 1, 2), (False, True, "x")])
def test_each_change_is_told_but_a_quick_change_back_waits(states):
    a, b, c = states
    assert told_of([a, a, b, None, b, c], {"op": "changes"}) == [(2, "changed"), (5, "changed")]
    assert told_of([a, b] * 5, {"op": "changes"}) == [(1, "changed")]
    said = told_of([a, b, *[a] * 20], {"op": "changes"})
    assert said == [(1, "changed"), (1 + SETTLING_CHECKS, "changed")]


def test_state_is_matched_whatever_its_case_or_padding():
    shipped = {"op": "in", "values": ["expedição"]}
    assert told_of(["novo", "EXPEDICAO  "], shipped) == [(1, "fired")]
    assert told_of([False, True], {"op": "not_in", "values": ["false"]}) == [(1, "fired")]


def test_each_row_has_a_state_of_its_own():
    results = [rows(a=1, b=900), rows(b=1, a=1), rows(a=900, b=1), rows(a=900), rows(a=900)]
    assert told(watch_of(LOW, ROWS), results) == [
        (0, "a fired"),
        (1, "b fired"),
        (3, "a recovered"),
        (4, "b left"),
    ]


def test_row_that_a_cut_list_leaves_out_is_unknown():
    results = [rows(a=1), *[rows(truncated=True, b=900)] * 20, rows(a=1)]
    assert told(watch_of(LOW, ROWS), results) == [(0, "a fired")]


def test_field_that_is_gone_is_not_taken_for_unknown():
    with pytest.raises(MissingFieldError):
        watch_of(LOW).observe({"y": 1})
