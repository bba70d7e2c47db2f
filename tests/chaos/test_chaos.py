import pytest

from channel_bridge.simulator.handsets import Bubble, Handset
from tests.chaos.faults import FAULTS
from tests.chaos.runs import chaos
from tests.chaos.sales import SalesLoad, Viewer
from tests.chaos.slow_faults import SLOW_FAULTS, Sizes
from tests.chaos.traffic import Conversation, Load
from tests.chaos.verdict import Judge


@pytest.mark.slow
@pytest.mark.timeout(400)
async def test_nothing_is_lost_reordered_duplicated_or_leaked_while_processes_are_killed(folder):
    verdict, _ = await chaos(
        folder,
        Load(messages=64, conversations=8, seconds=4),
        SalesLoad(questions=1, reports=1),
        seed=1,
        rounds=1,
        kinds=[kind for kind in FAULTS if kind.startswith("kill")],
        fsync=False,
        lease_ms=1500,
        sweep_interval_ms=200,
        send_status_wait_ms=3000,
        retry_delay_ms=100,
        alert_check_interval_ms=1000,
    )
    assert (verdict.accepted, verdict.unasked, verdict.faults) == (80, 32, (0, 0, 0, 0))
    assert verdict.source_down < verdict.accepted


@pytest.mark.slow
@pytest.mark.timeout(400)
async def test_slow_faults_in_brief(folder):
    _, checks = await chaos(
        folder,
        Load(messages=8, conversations=4, seconds=1),
        SalesLoad(questions=0, reports=0),
        seed=1,
        rounds=0,
        sizes=Sizes(recovery_seconds=8, outage_seconds=3, flood_calls=100, flood_seconds=2),
        fsync=False,
        database_timeout_ms=3000,
        sql_timeout_ms=2000,
        max_requests_in_hand=30,
        retry_delay_ms=100,
        send_status_wait_ms=3000,
    )
    missed = {name: [c for c in of_fault if not c.is_met] for name, of_fault in checks.items()}
    assert missed == {name: [] for name in SLOW_FAULTS}


def test_judge_sees_each_kind_of_fault():
    def judged(*replies):
        handset = Handset("1", "Ana", "5511", None)
        for at, (reference, number, tenant) in enumerate(replies):
            text = {"body": f"Número: {number}\nCliente: {tenant}"}
            payload = {"text": text, "biz_opaque_callback_data": reference}
            handset.bubbles.append(Bubble("", from_business=True, payload=payload, at=at))
        conversation = Conversation("t1", "", handset, range(1, 3), accepted_at=[0, 0])
        return Judge({}, set(), status_wait_seconds=30).judge([conversation]).faults

    first = ("a", 1, "t1")
    second = ("b", 2, "t1")
    assert judged(first, second) == (0, 0, 0, 0)
    assert judged(first) == (1, 0, 0, 0)
    assert judged(second, first) == (0, 1, 0, 0)
    assert judged(first, first, second) == judged(first, ("c", 1, "t1"), second) == (0, 0, 1, 0)
    assert judged(first, ("b", 2, "t2")) == (1, 0, 0, 1)


def test_judge_sees_the_figure_of_another_branch_or_salesperson():
    def judged(*replies):
        handset = Handset("1", "Ana", "5511", None)
        for at, (day, amount) in enumerate(replies):
            text = {"body": f"Valor vendido, em {day}/03/2020: R$ {amount},00"}
            payload = {"text": text, "biz_opaque_callback_data": str(at)}
            handset.bubbles.append(Bubble("", from_business=True, payload=payload, at=at))
        load = SalesLoad(questions=2, reports=0)
        viewer = Viewer(0, "SP01", ("1",), load, handset, accepted_at=[0, 0])
        return Judge({}, set(), status_wait_seconds=30).judge([], [viewer]).faults

    first, second, alert = ("01", "100.001"), ("02", "100.101"), ("03", "100.201")
    assert judged(first, alert, second) == (0, 0, 0, 0)
    assert judged(first, second) == (1, 0, 0, 0)
    assert judged(second, first, alert) == (0, 1, 0, 0)
    assert judged(first, second, alert, alert) == (0, 0, 1, 0)
    for anothers in ("100.102", "100.104", "200.203", "200.101"):
        assert judged(first, ("02", anothers), alert) == (1, 0, 0, 1)
