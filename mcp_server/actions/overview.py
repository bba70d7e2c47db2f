"""A tenant's open journeys, as an operator may see them."""

from dataclasses import dataclass
from datetime import datetime

from mcp_server.actions.journeys import State
from shared.db.store import Store
from shared.text.cpfs import without_cpfs

_MOST = 200
_SHOWN_CHARACTERS = 4


@dataclass(frozen=True)
class JourneySummary:
    correlation_id: str
    name: str
    channel: str
    owner: str
    facts: dict[str, str]
    """Masked: enough to tell one from another, and not to use."""
    expires_at: datetime


async def list_journeys(store: Store, tenant_id: str) -> list[JourneySummary]:
    rows = await store.db.all(
        """
        SELECT owner, content, expires_at FROM call_state
        WHERE tenant_id = %(tenant)s AND kind = 'journey' AND expires_at > now()
        ORDER BY expires_at DESC LIMIT %(most)s
        """,
        {"tenant": tenant_id, "most": _MOST},
    )
    return [
        JourneySummary(
            without_cpfs(state.correlation_id),
            state.name,
            state.channel,
            row["owner"],
            {name: _masked(fact) for name, fact in state.facts.items()},
            row["expires_at"],
        )
        for row in rows
        for state in [
            State.model_validate(store.keyring.unseal(row["content"], tenant_id=tenant_id))
        ]
    ]


def _masked(fact: object) -> str:
    if isinstance(fact, list):
        return f"[{len(fact)}]"
    is_long = isinstance(fact, str) and len(fact) >= 3 * _SHOWN_CHARACTERS
    return f"…{str(fact)[-_SHOWN_CHARACTERS:]}" if is_long else "…"
