"""Sending a report or an alert as its headline, to someone whose window is closed."""

import asyncio
from collections import defaultdict

import structlog

from channel_bridge.channel import ChannelError, Channels, PushChannel, Remedy, Templates
from channel_bridge.messages import HeadlineKind
from channel_bridge.operations.templates import TemplateWatch
from channel_bridge.store.headlines import FailedHeadline, HeadlineRows
from channel_bridge.store.reasons import WITHDRAWN
from shared.db.store import Store
from shared.tenants.tenant import Tenant

log = structlog.get_logger()

_READ_TIMEOUT_SECONDS = 5


class Headlines:
    def __init__(self, store: Store, channels: Channels) -> None:
        self.rows = HeadlineRows(store)
        self._store = store
        self._channels = channels
        # Many reports fall due together, and one question to the provider serves them all.
        self._asking = defaultdict[str, asyncio.Lock](asyncio.Lock)

    async def find_obstacle(
        self, tenant: Tenant, channel: PushChannel, templates: Templates, kind: HeadlineKind
    ) -> str | None:
        """Why the template must not be sent."""
        watch = TemplateWatch(self._store, tenant, channel)
        async with self._asking[tenant.tenant_id]:
            known = await watch.states.get(kind)
            if known.is_fresh:
                return known.state.obstacle
            try:
                async with asyncio.timeout(_READ_TIMEOUT_SECONDS):
                    state = await templates.read(tenant, kind)
            except (ChannelError, TimeoutError) as error:
                log.warning("template_not_read", reason=str(error) or type(error).__name__)
                if isinstance(error, ChannelError) and error.remedy is Remedy.GIVE_UP:
                    return error.reason
                await watch.states.put_off(kind)
                return known.state.obstacle
            await watch.note(state, is_whole=True)
            return state.obstacle

    async def follow_up_failures(self) -> None:
        """A headline fails at its send or in a later status, which ingress takes. Both end here."""
        for failure in await self.rows.failed():
            await self._follow_up(failure)
            await self.rows.mark_followed_up(failure)

    async def _follow_up(self, failure: FailedHeadline) -> None:
        tenant = await self._store.tenants.get(failure.tenant_id)
        channel = self._channels.pushing(failure.channel)
        headline = failure.outbound.headline if failure.outbound else None
        if not (tenant and channel and channel.templates and headline and failure.error):
            return
        if failure.error in WITHDRAWN:
            return
        watch = TemplateWatch(self._store, tenant, channel)
        is_unreachable = failure.error in channel.templates.recipient_errors
        if is_unreachable:
            await self.rows.pause_owner(failure)
        await watch.report(headline.kind, failure.error, has_paused=is_unreachable)
        if failure.error in channel.templates.state_errors:
            await watch.states.expire()
