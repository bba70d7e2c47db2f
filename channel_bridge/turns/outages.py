"""Telling a provider's outage from one bad reply, and finding out when it is over.

An outage holds the account's replies. A probe, which sends nothing, then asks whether the provider
is back. A probe can pass while sends still fail, so one reply is tried before the rest follow.
"""

import asyncio
from datetime import timedelta

import structlog

from channel_bridge.channel import Channels, PushChannel
from channel_bridge.operations.refusals import account_of, report_outage
from channel_bridge.store.accounts import Account, Accounts
from channel_bridge.store.outages import Outage, OutageRecords
from channel_bridge.store.outbox import Queued
from channel_bridge.store.reasons import OUTAGE
from shared.db.store import Store
from shared.tenants.tenant import Tenant

log = structlog.get_logger()

_PROBE_TIMEOUT_SECONDS = 5
# Two bad replies would otherwise excuse each other for ever.
_MAX_ATTEMPTS_WHILE_PROBES_PASS = 10
# Before a trial. The second probe gives the statuses that the outage kept back time to arrive.
_MIN_PASSED_PROBES = 2
_MAX_PASSED_PROBES = 12


class Outages:
    def __init__(self, store: Store, channels: Channels, *, probe_interval: timedelta) -> None:
        self._store = store
        self._accounts = Accounts(store)
        self._records = OutageRecords(store.db)
        self._channels = channels
        self._probe_interval = probe_interval

    async def hold_if_down(self, tenant: Tenant, channel: PushChannel, queued: Queued) -> bool:
        """For a send that got no answer. True if the provider is to blame, and not the reply."""
        account = account_of(tenant, channel)
        follows_another = await self._records.note_unanswered(account, queued.reference)
        others_fail_too = follows_another and queued.attempts < _MAX_ATTEMPTS_WHILE_PROBES_PASS
        if not others_fail_too and await _probe(tenant, channel):
            return False
        await self._accounts.hold(account, OUTAGE, probe_in=self._probe_interval)
        await report_outage(self._store, tenant, channel)
        return True

    async def note_answered(self, account: Account) -> None:
        await self._records.note_answered(account)

    async def probe_due(self) -> None:
        outages = await self._records.claim_probes(every=self._probe_interval)
        await asyncio.gather(*map(self._check, outages))

    async def _check(self, outage: Outage) -> None:
        tenant = await self._store.tenants.get(outage.tenant_id)
        channel = self._channels.pushing(outage.channel)
        if tenant is None or channel is None:
            return
        account = account_of(tenant, channel)
        passed = await self._records.count_probe(account, has_passed=await _probe(tenant, channel))
        if passed < _MIN_PASSED_PROBES:
            return
        candidate = await self._records.next_candidate(account)
        if candidate is None or outage.is_disproved:
            await self._accounts.release(account.tenant_id, account.channel)
            return
        # A trial that fails may yet have arrived, so trials get rarer as replies are tried again.
        has_rested = passed >= min(2**candidate.attempts, _MAX_PASSED_PROBES)
        if has_rested and not candidate.awaits_status:
            await self._records.start_trial(account, candidate.reference)


async def _probe(tenant: Tenant, channel: PushChannel) -> bool:
    try:
        async with asyncio.timeout(_PROBE_TIMEOUT_SECONDS):
            return await channel.is_reachable(tenant)
    except TimeoutError:
        return False
