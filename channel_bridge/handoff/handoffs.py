"""A handoff from start to end. Each step commits together with what it tells the sender."""

from datetime import timedelta
from uuid import UUID, uuid4

from channel_bridge.handoff import wording
from channel_bridge.messages import Inbound, Outbound, Reply
from channel_bridge.settings import BridgeSettings
from channel_bridge.store.inbox import Claimed
from channel_bridge.store.leases import Lease, fenced_transaction
from channel_bridge.store.notices import add_notice
from channel_bridge.store.windows import IS_WINDOW_OPEN, Windows, window_params
from shared.db.database import Connection
from shared.db.store import Store
from shared.pages.formats import phone
from shared.tenants.tenant import Tenant
from shared.wire import new_trace_id

PAGES_PATH = "/conversations"

# It changes no row if someone attends already, and locks the row either way.
_JOIN = """
    INSERT INTO handoffs (conversation_id, tenant_id, attendant, expires_at)
    VALUES (%(id)s, %(tenant)s, %(attendant)s, now() + %(idle)s)
    ON CONFLICT (conversation_id) DO UPDATE
        SET attendant = excluded.attendant, expires_at = excluded.expires_at
        WHERE handoffs.attendant IS NULL
"""
_GO_ON = """
    UPDATE handoffs SET attendant = %(attendant)s, expires_at = now() + %(idle)s
    WHERE conversation_id = %(id)s
"""


class WindowClosedError(Exception):
    """The sender last wrote too long ago for their channel to take a reply."""


class Handoffs:
    def __init__(self, store: Store, settings: BridgeSettings, windows: Windows) -> None:
        self._windows = windows
        self._db = store.db
        self._keyring = store.keyring
        self._tenants = store.tenants
        self._origin = settings.public_url or settings.mcp_server_url.removesuffix("/mcp")

    async def request(
        self, lease: Lease, tenant: Tenant, claimed: Claimed, *, name: str | None, text: str
    ) -> None:
        """Safe to repeat for the same message."""
        url = f"{self._origin}{PAGES_PATH}/{lease.conversation_id}"
        user_id = claimed.user_ids[0]
        facts = {
            "conversationId": str(lease.conversation_id),
            "userId": user_id,
            "name": name,
            "message": text,
            "url": url,
            # Chat tools render this field as markup, so nothing that a sender wrote goes in it.
            "text": f"{phone(user_id)} pediu um atendente: {url}",
        }
        async with fenced_transaction(self._db, lease) as connection:
            await connection.execute(
                """
                INSERT INTO handoffs (conversation_id, tenant_id, asked_in, expires_at)
                VALUES (%(conversation)s, %(tenant)s, %(message)s, now() + %(wait)s)
                ON CONFLICT DO NOTHING
                """,
                {
                    "conversation": lease.conversation_id,
                    "tenant": tenant.tenant_id,
                    "message": claimed.id,
                    "wait": timedelta(minutes=tenant.handoff.timeout_minutes),
                },
            )
            await add_notice(
                connection,
                self._keyring,
                tenant_id=tenant.tenant_id,
                event="handoff.requested",
                facts=facts,
                about=claimed.id,
                conversation_id=lease.conversation_id,
            )

    async def withdraw(self, lease: Lease, *, even_if_attended: bool) -> bool:
        """False if the conversation stays with its attendant, or had no handoff."""
        sql = """
            DELETE FROM handoffs
            WHERE conversation_id = %(conversation)s AND (attendant IS NULL OR %(even_so)s)
        """
        params = {**lease.params, "even_so": even_if_attended}
        async with fenced_transaction(self._db, lease) as connection:
            return (await connection.execute(sql, params)).rowcount > 0

    async def attend(
        self, tenant: Tenant, id_: UUID, attendant: str, text: str | None, *, reference: UUID
    ) -> None:
        """Take the conversation over, and send `text` if any: once for each `reference`."""
        params = {
            "id": id_,
            "tenant": tenant.tenant_id,
            "attendant": attendant,
            "idle": timedelta(minutes=tenant.handoff.idle_minutes),
        }
        async with self._db.connection() as connection, connection.transaction():
            if (await connection.execute(_JOIN, params)).rowcount:
                await self._tell(connection, id_, wording.JOINED, uuid4())
            else:
                await connection.execute(_GO_ON, params)
            if text and not await self._tell(connection, id_, text, reference, attendant):
                raise WindowClosedError

    async def hand_back(self, id_: UUID) -> None:
        async with self._db.connection() as connection, connection.transaction():
            sql = "DELETE FROM handoffs WHERE conversation_id = %(id)s"
            if (await connection.execute(sql, {"id": id_})).rowcount:
                await self._tell(connection, id_, wording.HANDED_BACK, uuid4())

    async def end_overdue(self) -> None:
        overdue = await self._db.all(
            "SELECT conversation_id, tenant_id, attendant FROM handoffs WHERE expires_at <= now()"
        )
        for row in overdue:
            handoff = (await self._tenants.require(row["tenant_id"])).handoff
            text = wording.HANDED_BACK if row["attendant"] else wording.nobody_came(handoff)
            async with self._db.connection() as connection, connection.transaction():
                sql = "DELETE FROM handoffs WHERE conversation_id = %s AND expires_at <= now()"
                if (await connection.execute(sql, [row["conversation_id"]])).rowcount:
                    await self._tell(connection, row["conversation_id"], text, uuid4())

    async def _tell(
        self,
        connection: Connection,
        id_: UUID,
        text: str,
        reference: UUID,
        author: str | None = None,
    ) -> bool:
        """Queue a message to where the sender last wrote from. False if the window has closed."""
        cursor = await connection.execute(
            f"""
            SELECT inbox.tenant_id, content
            FROM inbox JOIN conversations ON conversations.id = conversation_id
            WHERE conversation_id = %(id)s AND {IS_WINDOW_OPEN}
            ORDER BY received_at DESC LIMIT 1
            """,  # noqa: S608 - constants only
            {"id": id_, **window_params(self._windows)},
        )
        last = await cursor.fetchone()
        if last is None:
            return False
        tenant_id = last["tenant_id"]
        message = Inbound.model_validate(self._keyring.unseal(last["content"], tenant_id=tenant_id))
        outbound = Outbound(to=message.sender, reply=Reply(text=text))
        await connection.execute(
            """
            INSERT INTO outbox (tenant_id, conversation_id, trace_id, reference, author, content)
            VALUES (%(tenant)s, %(id)s, %(trace)s, %(reference)s, %(author)s, %(content)s)
            ON CONFLICT (reference) DO NOTHING
            """,
            {
                "tenant": tenant_id,
                "id": id_,
                "trace": new_trace_id(),
                "reference": reference,
                "author": author,
                "content": self._keyring.seal(outbound.to_wire(), tenant_id=tenant_id),
            },
        )
        return True
