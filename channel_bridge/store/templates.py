"""What a provider last said of the templates in which a tenant's headlines go."""

from dataclasses import dataclass
from datetime import timedelta

from channel_bridge.messages import HeadlineKind
from channel_bridge.store.reasons import TEMPLATE_MISSING, TEMPLATE_NOT_UTILITY, TEMPLATE_UNAPPROVED
from shared.db.database import Database

APPROVED = "APPROVED"
PENDING = "PENDING"
MISSING = "MISSING"
UTILITY = "UTILITY"

# A webhook may be lost, late or never subscribed to, so what it said is not believed for long.
_FRESH_FOR = timedelta(minutes=10)
_ASK_AGAIN_IN = timedelta(minutes=1)


@dataclass(frozen=True, kw_only=True)
class TemplateState:
    """In the provider's words. `None` is not known, or not what a webhook was about."""

    kind: HeadlineKind
    status: str | None = None
    category: str | None = None
    coming_category: str | None = None
    """The one that the provider is about to move it to."""
    is_poorly_rated: bool = False
    reason: str | None = None
    """Why it has this status."""

    @property
    def obstacle(self) -> str | None:
        """Why it must not be sent, as far as is known."""
        if self.status == MISSING:
            return TEMPLATE_MISSING
        if self.category not in (None, UTILITY):
            return TEMPLATE_NOT_UTILITY
        if self.status not in (None, APPROVED):
            return TEMPLATE_UNAPPROVED
        return None


@dataclass(frozen=True)
class Known:
    state: TemplateState
    is_fresh: bool


@dataclass(frozen=True)
class TemplateStates:
    """Of one tenant on one channel."""

    db: Database
    tenant_id: str
    channel: str

    async def get(self, kind: HeadlineKind) -> Known:
        row = await self.db.one(
            """
            SELECT status, category, fresh_until > now() AS is_fresh FROM message_templates
            WHERE tenant_id = %(tenant)s AND channel = %(channel)s AND kind = %(kind)s
            """,
            {**self._owner, "kind": kind},
        )
        if row is None:
            return Known(TemplateState(kind=kind), is_fresh=False)
        state = TemplateState(kind=kind, status=row["status"], category=row["category"])
        return Known(state, is_fresh=row["is_fresh"])

    async def save(self, state: TemplateState, *, is_whole: bool) -> None:
        """A part of a state, as a webhook brings, changes only that part and renews nothing."""
        await self._merge(state, fresh_for=_FRESH_FOR if is_whole else timedelta())

    async def put_off(self, kind: HeadlineKind) -> None:
        """The provider did not say. What is known holds a little longer."""
        await self._merge(TemplateState(kind=kind), fresh_for=_ASK_AGAIN_IN)

    async def expire(self) -> None:
        """The provider is asked again before the next send."""
        await self.db.execute(
            """
            UPDATE message_templates SET fresh_until = 'epoch'
            WHERE tenant_id = %(tenant)s AND channel = %(channel)s
            """,
            self._owner,
        )

    async def _merge(self, state: TemplateState, *, fresh_for: timedelta) -> None:
        await self.db.execute(
            """
            INSERT INTO message_templates AS old
                (tenant_id, channel, kind, status, category, fresh_until)
            VALUES (%(tenant)s, %(channel)s, %(kind)s, %(status)s, %(category)s,
                    now() + %(fresh_for)s)
            ON CONFLICT (tenant_id, channel, kind) DO UPDATE
            SET status = coalesce(excluded.status, old.status),
                category = coalesce(excluded.category, old.category),
                fresh_until = greatest(excluded.fresh_until, old.fresh_until)
            """,
            {
                **self._owner,
                "kind": state.kind,
                "status": state.status,
                "category": state.category,
                "fresh_for": fresh_for,
            },
        )

    @property
    def _owner(self) -> dict[str, str]:
        return {"tenant": self.tenant_id, "channel": self.channel}
