"""Managers and salespeople, who ask a dataset for text and charts, and get reports and alerts.

Each question, report and alert is about a day of its own. A sale's amount tells its tenant, branch,
salesperson and day, so no figure of anyone else's can pass for the right one.
"""

import asyncio
import re
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from itertools import product

import psycopg

from channel_bridge.simulator.deliveries import webhook_body
from shared.text.formats import format_date
from tests.support.stores import run_sql
from tests.support.subscriptions import passed, subscriber
from tests.support.waiting import eventually
from tests.support.warehouse import order

_BRANCHES = ("SP01", "RJ02")
_SELLERS = ("1", "2")
_FIRST_DAY = date(2020, 3, 1)
_QUESTIONS = ("vendas de {}", "vendas por produto de {}", "gráfico das vendas por produto de {}")
_DAY = re.compile(r"\d\d/\d\d/2020")
_AMOUNT = re.compile(r"R\$\s([\d.]+),00")
_ALERT_LIMIT = 1


@dataclass(frozen=True)
class SalesLoad:
    """For each person."""

    questions: int
    reports: int

    @property
    def asked_days(self):
        return range(self.questions)

    @property
    def report_days(self):
        return range(self.questions, self.alert_day)

    @property
    def alert_day(self):
        return self.questions + self.reports

    def tables(self, tenant):
        """The sales of the alerts' day are not billed until the run is under way."""
        orders = []
        items = []
        for branch, seller, day in product(_BRANCHES, _SELLERS, range(self.alert_day + 1)):
            amount = _amount(tenant, branch, seller, day)
            moment = datetime.combine(_date(day), datetime.min.time())
            billed_at = None if day == self.alert_day else moment
            orders.append(
                order(f"v{amount}", branch, amount, created_at=moment, billed_at=billed_at)
            )
            item = {"branch_id": branch, "order_id": f"v{amount}", "line_number": 1}
            items.append(item | {"product_code": "A1", "seller_id": seller, "amount": amount})
        return {"orders": orders, "order_items": items}


@dataclass
class Viewer:
    """A branch's manager, or one of its salespeople."""

    tenant: int
    branch: str
    sellers: tuple[str, ...]
    load: SalesLoad
    handset: object
    app_secret: str = ""
    accepted_at: list[float] = field(default_factory=list)

    @property
    def replies(self):
        return [bubble for bubble in self.handset.bubbles if bubble.from_business]

    def day_of(self, text):
        """`None` for a reply with no figure. Raises `ValueError` for one that is not theirs."""
        amounts = {int(each.replace(".", "")) for each in _AMOUNT.findall(text)} - {_ALERT_LIMIT}
        if not amounts:
            return None
        [named] = set(_DAY.findall(text))
        day = (datetime.strptime(named, "%d/%m/%Y").date() - _FIRST_DAY).days
        own = sum(_amount(self.tenant, self.branch, seller, day) for seller in self.sellers)
        if amounts != {own}:
            raise ValueError(text)
        return day


async def enrol_viewers(rig, load, seconds, chance):
    """Their reports fall due at moments spread over the next `seconds`."""
    viewers = []
    people = []
    for (tenant, company), branch in product(enumerate(rig.companies), _BRANCHES):
        for sellers in (_SELLERS, _SELLERS[:1]):
            only = {} if sellers == _SELLERS else {"vendedor": list(sellers)}
            person = await subscriber(
                company, scopes=["billed_orders"], branchIds=[branch], only=only
            )
            secret = company.tenant["appSecret"]
            viewers.append(Viewer(tenant, branch, sellers, load, person.chat.handset, secret))
            people.append(person)
    await rig.world.outlast_caches()
    report_ids = []
    for viewer, person in zip(viewers, people, strict=True):
        # Inside Meta's window, so that the whole answer is sent.
        await _say(rig, viewer, "oi")
        report_ids += await _subscribe(person, load)
    await eventually(lambda: all(viewer.replies for viewer in viewers), seconds=90)
    for id_ in report_ids:
        await rig.world.store.db.execute(
            """UPDATE subscriptions SET done_until = now() - interval '1 hour', fence = fence + 1,
                   wake_at = now() + %(delay)s WHERE id = %(id)s""",
            {"id": id_, "delay": timedelta(seconds=chance.uniform(0, seconds))},
        )
    return viewers


async def _subscribe(person, load):
    def about(day):
        return {"tool": "analyze_sales", "arguments": {"targetDate": str(_date(day))}}

    condition = {"field": "vendas", "op": "gt", "value": _ALERT_LIMIT}
    await person.create("create_alert", **about(load.alert_day), condition=condition)
    ids = []
    for day in load.report_days:
        call = about(day)
        if day % 2:
            call["arguments"]["by"] = ["produto"]
            call["form"] = "chart"
        ids.append((await person.create("create_report", **call, schedule=passed(1)))["id"])
    return ids


def ask(rig, viewer, seconds, chance):
    moments = sorted(chance.uniform(0, seconds) for _ in viewer.load.asked_days)
    questions = [chance.choice(_QUESTIONS) for _ in moments]
    return _ask(rig, viewer, moments, questions)


async def _ask(rig, viewer, moments, questions):
    began = time.monotonic()
    for day, moment, question in zip(viewer.load.asked_days, moments, questions, strict=True):
        await asyncio.sleep(began + moment - time.monotonic())
        await _say(rig, viewer, question.format(format_date(_date(day))))
        viewer.accepted_at.append(time.time())


async def set_off_alerts(rig, *, after_seconds):
    sql = "UPDATE orders SET billed_at = created_at WHERE order_id LIKE 'v%' AND billed_at IS NULL"

    async def bill(url):
        with suppress(psycopg.Error):
            await run_sql(url, sql)
            return True
        return False

    await asyncio.sleep(after_seconds)
    for warehouse in rig.warehouses:
        await eventually(lambda url=warehouse.url: bill(url), seconds=90)


async def _say(rig, viewer, text):
    handset = viewer.handset
    body = webhook_body([handset.change(messages=[handset.compose("text", {"body": text})])])
    await rig.world.meta.deliveries.deliver(body, viewer.app_secret)


def _date(day):
    return _FIRST_DAY + timedelta(days=day)


def _amount(tenant, branch, seller, day):
    """The last term is a power of two, so that no sum of some sales equals another's."""
    place = 2 * _BRANCHES.index(branch) + _SELLERS.index(seller)
    return 100_000 * (tenant + 1) + 100 * day + 2**place
