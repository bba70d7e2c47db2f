"""The subscription tools, once the gate has admitted a call to one."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar
from uuid import UUID

from pydantic import BaseModel, ValidationError

from mcp_server.audit import Entry
from mcp_server.auth.callers import Caller
from mcp_server.auth.credentials import EVERY
from mcp_server.auth.people import Person
from mcp_server.call_state.confirmations import Confirmations, approval_of
from mcp_server.call_state.records import StoredRecords
from mcp_server.settings import ServerSettings
from mcp_server.subscriptions import wording
from mcp_server.subscriptions.drafts import Draft, Drafter, TryCall
from mcp_server.subscriptions.listing import CHECKERS
from mcp_server.subscriptions.records import Record, Records, TooManySubscriptionsError
from mcp_server.tools.call import CallContext
from mcp_server.tools.permissions import View
from mcp_server.tools.results import Confirmation, Fields, Result
from mcp_server.tools.tool import Tool
from shared.db.store import Store
from shared.identities import WHATSAPP, match_key
from shared.models import complaints
from shared.subscriptions import wire
from shared.subscriptions.saved import Consent
from shared.wire import CONFIRMATION_ID, CallError, ErrorCode, Next

M = TypeVar("M", bound=BaseModel)


def may_subscribe(caller: Caller) -> bool:
    """Every person may. A program that speaks for one needs the scope, as for any write."""
    tenant = caller.only_tenant
    if not (caller.person and tenant and tenant.subscriptions.enabled):
        return False
    if caller.sender and caller.sender.run:
        return False
    return caller.scopes is not None and not caller.scopes.isdisjoint([wire.SCOPE, EVERY])


@dataclass(frozen=True, kw_only=True)
class SubscriptionCall:
    name: str
    arguments: Mapping[str, Any]
    caller: Caller
    owner: Person
    view: View
    tools: Mapping[str, Tool]
    """The others that the caller may use."""
    try_call: TryCall
    context: CallContext
    entry: Entry

    @property
    def program_credential_id(self) -> str | None:
        """Of a program that speaks for the owner."""
        return self.caller.sender.credential_id if self.caller.sender else None

    def reaches(self, record: Record) -> bool:
        """A credential with some scopes knows nothing of subscriptions outside them."""
        return EVERY in (self.caller.scopes or ()) or record.saved.call.tool in self.tools


class SubscriptionTools:
    def __init__(self, store: Store, settings: ServerSettings) -> None:
        self._records = Records(store)
        self._call_records = StoredRecords(store)
        self._settings = settings

    async def run(self, call: SubscriptionCall) -> Result:
        arguments = CHECKERS[call.name].read(
            call.arguments, max_depth=self._settings.max_json_depth
        )
        call = replace(call, arguments=arguments)
        match call.name:
            case wire.CREATE_REPORT:
                return await self._create(call, _parse(wire.NewReport, arguments))
            case wire.CREATE_ALERT:
                return await self._create(call, _parse(wire.NewAlert, arguments))
            case wire.CHANGE_SUBSCRIPTION:
                return await self._change(call, _parse(wire.Change, arguments))
            case wire.STOP_SUBSCRIPTIONS:
                return await self._stop(call)
        shown = [record.shown(call.view.tenant) for record in await self._own(call)]
        return Result(data=Fields(wire.Listed(subscriptions=tuple(shown)).to_wire()))

    async def _create(
        self, call: SubscriptionCall, request: wire.NewReport | wire.NewAlert
    ) -> Result:
        _require_whatsapp(call)
        drafter = Drafter(
            settings=self._settings,
            view=call.view,
            tools=call.tools,
            try_call=call.try_call,
            now=datetime.now(UTC),
        )
        draft = await drafter.draft(request)
        if isinstance(draft, Result):
            return _as_outer_question(call, draft)
        equal = await self._records.find_equal(call.owner, draft.saved, call.program_credential_id)
        if equal and equal.paused_by != "owner":
            message = wording.PAUSED_BY_OPERATOR if equal.paused_by else wording.ALREADY_THERE
            return _changed(call, equal, message)
        most = self._settings.max_subscriptions
        if not equal and len(await self._records.of(call.owner.tenant_id, call.owner.id)) >= most:
            raise _too_many(most)
        consent = await self._consent(call, draft)
        if isinstance(consent, Result):
            return consent
        call.entry.consent = consent.via
        record = await self._add(call, draft, consent, replacing=equal)
        if draft.holds_already:
            return _changed(call, record, f"Combinado. {wording.HOLDS_ALREADY}")
        return _changed(call, record, wording.created(record.shown(call.view.tenant)))

    async def _consent(self, call: SubscriptionCall, draft: Draft) -> Consent | Result:
        """A `Result` asks for it."""
        caller = call.caller
        lifetime = timedelta(milliseconds=self._settings.confirmation_ttl_ms)
        confirmations = Confirmations(
            self._call_records, call.owner.tenant_id, caller.owner, lifetime
        )
        offered = json.dumps([draft.terms, draft.saved.call.to_wire()], sort_keys=True)
        digest = hashlib.sha256(offered.encode()).hexdigest()
        approval = approval_of(caller, call.context, call.arguments)
        accepted = approval.confirmation_id
        if accepted and await confirmations.spend(accepted, digest, digest):
            return Consent(
                via=approval.via,
                at=datetime.now(UTC),
                terms=draft.terms,
                credential_id=caller.credential_id,
                trace_id=caller.trace_id,
            )
        confirmation_id = await confirmations.offer(digest, None)
        return Result(
            outcome="needs_confirmation",
            confirmation=Confirmation(confirmation_id, draft.terms),
            message=wording.HOW_TO_CONFIRM,
            next=Next(
                tool=call.name,
                argument=CONFIRMATION_ID,
                prompt=draft.terms,
                arguments=_request_in(call.arguments),
            ),
        )

    async def _add(
        self, call: SubscriptionCall, draft: Draft, consent: Consent, *, replacing: Record | None
    ) -> Record:
        """One that its owner had stopped ends, so that each keeps its own consent."""
        tenant_id = call.owner.tenant_id
        sender = call.caller.sender
        user_key = None
        if sender and sender.channel == WHATSAPP:
            user_key = match_key(WHATSAPP, sender.user_ids[0])
        if replacing:
            await self._records.change(tenant_id, [replacing.id], "cancel", by="owner")
        most = self._settings.max_subscriptions
        try:
            id_ = await self._records.add(
                call.owner,
                draft.saved.model_copy(update={"consent": consent, "user_key": user_key}),
                state=draft.state,
                credential_id=call.program_credential_id,
                most=most,
            )
        except TooManySubscriptionsError:
            raise _too_many(most) from None
        return await self._read_back(tenant_id, id_)

    async def _change(self, call: SubscriptionCall, change: wire.Change) -> Result:
        own = {str(record.id): record for record in await self._own(call)}
        record = own.get(change.subscription_id)
        if record is None:
            return Result(outcome="not_found", message=wording.NO_SUCH_SUBSCRIPTION)
        if record.paused_by == "operator" and change.action != "cancel":
            return _changed(call, record, wording.PAUSED_BY_OPERATOR)
        await self._records.change(record.tenant_id, [record.id], change.action, by="owner")
        changed = await self._read_back(record.tenant_id, record.id)
        return _changed(call, changed, wording.DONE[change.action])

    async def _stop(self, call: SubscriptionCall) -> Result:
        own = await self._own(call)
        ids = [record.id for record in own]
        await self._records.change(call.owner.tenant_id, ids, "pause", by="owner")
        count = sum(record.status == "active" for record in own)
        stopped = wire.Stopped(stopped=count)
        return Result(data=Fields(stopped.to_wire()), message=wording.stopped(count))

    async def _own(self, call: SubscriptionCall) -> list[Record]:
        records = await self._records.of(call.owner.tenant_id, call.owner.id)
        return [record for record in records if call.reaches(record)]

    async def _read_back(self, tenant_id: str, id_: UUID) -> Record:
        record = await self._records.get(tenant_id, id_)
        if record is None:
            raise CallError(ErrorCode.ACCESS_DENIED, "This person has just been erased.")
        return record


def _parse(model: type[M], arguments: Mapping[str, Any]) -> M:
    try:
        return model.model_validate(_request_in(arguments))
    except ValidationError as error:
        raise CallError(ErrorCode.INVALID_ARGUMENTS, "; ".join(complaints(error)[:5])) from None


def _request_in(arguments: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if name != CONFIRMATION_ID}


def _require_whatsapp(call: SubscriptionCall) -> None:
    if not call.view.tenant.phone_number_id:
        message = "This company has no WhatsApp number to send from. Ask the administrator."
        raise CallError(ErrorCode.NO_WHATSAPP, message)
    if not any(channel == WHATSAPP for channel, _ in call.owner.identities):
        message = "This person has no WhatsApp to receive it on. Ask the administrator to add one."
        raise CallError(ErrorCode.NO_WHATSAPP, message)


def _too_many(most: int) -> CallError:
    message = f"A person may have {most} reports and alerts, paused ones included. Cancel one."
    return CallError(ErrorCode.TOO_MANY_SUBSCRIPTIONS, message)


def _as_outer_question(call: SubscriptionCall, trial: Result) -> Result:
    question = trial.next
    if question is None:
        return Result(outcome=trial.outcome, message=trial.message)
    outer = {
        "tool": call.name,
        "argument": wire.INNER + (question.argument or ""),
        "arguments": _request_in(call.arguments),
    }
    return Result(outcome=trial.outcome, next=question.model_copy(update=outer))


def _changed(call: SubscriptionCall, record: Record, message: str) -> Result:
    changed = wire.Changed(subscription=record.shown(call.view.tenant))
    return Result(data=Fields(changed.to_wire()), message=message)
