import pytest
from pydantic import ValidationError

from shared.subscriptions.wire import Condition, Schedule


@pytest.mark.parametrize(
    ("schedule", "complaint"),
    [
        ({"times": []}, "at least 1"),
        ({"times": ["24:00"]}, "pattern"),
        ({"times": ["08:00"], "dayOfMonth": 0}, "from 1 to 31"),
        ({"times": ["08:00"], "dayOfMonth": 5, "weekdays": ["mon"]}, "not both"),
        ({"times": ["08:00"], "dayOfMonth": 24, "workingDays": True}, "more than 23"),
        ({"times": ["08:00"], "weekday": ["mon"]}, "Did you mean 'weekdays'"),
    ],
)
def test_schedule_that_cannot_be_kept_is_refused(schedule, complaint):
    with pytest.raises(ValidationError, match=complaint):
        Schedule.model_validate(schedule)


@pytest.mark.parametrize(
    "operands",
    [{"op": "lt"}, {"op": "in"}, {"op": "changes", "value": 1}, {"op": "gt", "values": ["a"]}],
)
def test_condition_needs_the_operand_of_its_operator(operands):
    with pytest.raises(ValidationError, match="goes with"):
        Condition.model_validate({"field": "saldo", **operands})
