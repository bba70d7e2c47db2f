"""`/meta/webhook`: Meta's verification, and its deliveries."""

import asyncio
import hmac
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

import structlog
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from channel_bridge.channel import PushChannel
from channel_bridge.channels.whatsapp.graph_api import TENANT_FAULTS
from channel_bridge.channels.whatsapp.webhook import (
    SIGNATURE_HEADER,
    Change,
    TemplateChange,
    is_signed_by,
    numbers_named,
    read_updates,
)
from channel_bridge.counters import timed_webhook
from channel_bridge.intake.arrivals import Intake
from channel_bridge.intake.commits import Commits
from channel_bridge.operations.refusals import report_refusal
from channel_bridge.operations.templates import TemplateWatch
from channel_bridge.settings import BridgeSettings
from channel_bridge.store.inbox import Arrival
from channel_bridge.store.outbox import Outbox, Status
from shared.fields import reveal
from shared.identities import WHATSAPP
from shared.tenants.tenant import Tenant
from shared.web.requests import Routes, error_response, read_body, refusals_as_json

log = structlog.get_logger()

T = TypeVar("T")

WEBHOOK_PATH = "/meta/webhook"

# Bounds the hashing that a stranger can cause with a body that names no known number.
_MAX_BYTES_TO_TRY_EVERY_SECRET = 16 * 1024
_MAX_BYTES_ON_THE_LOOP = 32 * 1024
# Meta puts at most this many updates in one body.
_MAX_NUMBERS_TO_LOOK_UP = 1000
# Guarita has two templates. The states are asked for anyway, so only the latest changes matter.
_MAX_TEMPLATE_CHANGES = 20


class Webhook:
    def __init__(self, channel: PushChannel, settings: BridgeSettings, intake: Intake) -> None:
        self._channel = channel
        self._settings = settings
        self._intake = intake
        self._tenants = intake.store.tenants
        outbox = Outbox(intake.store)
        self._statuses = Commits(outbox.record, write_batch=outbox.record)
        self._one_thread = asyncio.Lock()

    @property
    def routes(self) -> Routes:
        return [
            Route(WEBHOOK_PATH, self._verify, methods=["GET"]),
            Route(WEBHOOK_PATH, timed_webhook(refusals_as_json(self._receive)), methods=["POST"]),
        ]

    async def _verify(self, request: Request) -> Response:
        query = request.query_params
        offered = query.get("hub.verify_token", "").encode()
        tenants = await self._tenants.all()
        tokens = [self._settings.meta_verify_token, *(tenant.verify_token for tenant in tenants)]
        known = self._usable(map(reveal, tokens))
        is_known = any(hmac.compare_digest(token.encode(), offered) for token in known)
        if is_known and query.get("hub.mode") == "subscribe":
            headers = {"X-Content-Type-Options": "nosniff"}
            return PlainTextResponse(query.get("hub.challenge", ""), headers=headers)
        message = "hub.verify_token is neither META_VERIFY_TOKEN nor a tenant's verifyToken."
        return error_response(403, "BAD_VERIFY_TOKEN", message)

    async def _receive(self, request: Request) -> Response:
        """200 means committed. If the database is down, the 503 makes Meta try again."""
        signature = request.headers.get(SIGNATURE_HEADER)
        if not signature:
            return _refuse("unsigned")
        body = await read_body(request, max_bytes=self._settings.max_webhook_bytes)
        named = await self._owners(await self._compute(body, partial(numbers_named, body)))
        secrets = await self._candidate_secrets(list(named.values()), len(body))
        signer = await self._compute(body, partial(_signer, secrets, body, signature))
        if signer is None:
            return _refuse("wrong_signature" if secrets else "no_app_secret")

        updates = await self._compute(body, partial(read_updates, body))
        for template_change in updates.templates[-_MAX_TEMPLATE_CHANGES:]:
            await self._note_template(template_change, signer)
        changes = updates.changes
        owners = await self._owners({change.phone_number_id for change in changes})
        arrivals, statuses = await self._compute(body, partial(self._read, changes, owners, signer))
        # Statuses go first: they shorten a backlog, for which the messages may be refused.
        if statuses:
            await self._statuses.submit(statuses)
            await self._report_faults(statuses)
        if arrivals:
            await self._intake.accept(*arrivals)
        return Response()

    async def _compute(self, body: bytes, work: Callable[[], T]) -> T:
        """Work on a large body is done in a thread, so that other requests are served meanwhile."""
        if len(body) <= _MAX_BYTES_ON_THE_LOOP:
            return work()
        async with self._one_thread:
            return await asyncio.to_thread(work)

    async def _owners(self, numbers: set[str]) -> dict[str, Tenant]:
        if len(numbers) > _MAX_NUMBERS_TO_LOOK_UP:
            numbers = numbers & {tenant.phone_number_id for tenant in await self._tenants.all()}
        return await self._tenants.by_numbers(numbers)

    def _read(
        self, changes: list[Change], owners: dict[str, Tenant], signer: str
    ) -> tuple[list[Arrival], list[Status]]:
        arrivals: list[Arrival] = []
        statuses: list[Status] = []
        dropped = Counter[str | None]()
        for change in changes:
            tenant = owners.get(change.phone_number_id)
            # One tenant's app must not be able to speak for another's number.
            if tenant is None or self._secret_of(tenant) != signer:
                dropped[tenant.tenant_id if tenant else None] += 1
                continue
            arrivals += [Arrival(tenant.tenant_id, WHATSAPP, m) for m in change.messages()]
            statuses += change.statuses(tenant.tenant_id)
        for tenant_id, count in dropped.items():
            log.warning("change_dropped", tenant=tenant_id, count=count)
        # One sender's messages may lie in several changes, in any order.
        return sorted(arrivals, key=_time_sent), statuses

    async def _note_template(self, change: TemplateChange, signer: str) -> None:
        for tenant in await self._tenants.all():
            is_theirs = tenant.business_account_id == change.business_account_id
            if is_theirs and self._secret_of(tenant) == signer:
                watch = TemplateWatch(self._intake.store, tenant, self._channel)
                await watch.note(change.state, is_whole=False)

    async def _report_faults(self, statuses: list[Status]) -> None:
        """Meta reports some faults, such as an unpaid bill, only after it has taken the send."""
        faults = {(s.tenant_id, s.error_code) for s in statuses if s.error_code in TENANT_FAULTS}
        for tenant_id, code in faults:
            tenant = await self._tenants.require(tenant_id)
            await report_refusal(self._intake.store, tenant, self._channel, str(code))

    async def _candidate_secrets(self, tenants: list[Tenant], size: int) -> set[str]:
        # Account notices name no number. A genuine one gets a 200, or Meta repeats it for days.
        if not tenants and size <= _MAX_BYTES_TO_TRY_EVERY_SECRET:
            tenants = await self._tenants.all()
        secrets = {reveal(self._settings.meta_app_secret), *map(self._secret_of, tenants)}
        return self._usable(secrets)

    def _usable(self, secrets: Iterable[str | None]) -> set[str]:
        return {secret for secret in secrets if secret and self._settings.trusts(secret)}

    def _secret_of(self, tenant: Tenant) -> str | None:
        return reveal(tenant.app_secret or self._settings.meta_app_secret)


def _time_sent(arrival: Arrival) -> float:
    sent_at = arrival.message.sent_at
    return sent_at.timestamp() if sent_at else 0


def _signer(secrets: set[str], body: bytes, signature: str) -> str | None:
    return next((secret for secret in secrets if is_signed_by(secret, body, signature)), None)


def _refuse(reason: str) -> Response:
    log.warning("webhook_refused", reason=reason)
    message = f"{SIGNATURE_HEADER} is missing, or not made with this number's app secret."
    return error_response(401, "BAD_SIGNATURE", message)
