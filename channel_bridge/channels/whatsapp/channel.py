"""WhatsApp as a channel."""

from datetime import timedelta
from uuid import UUID

from channel_bridge.channel import ChannelResources, Ingress, PushChannel, Rates
from channel_bridge.channels.whatsapp.graph_api import Graph
from channel_bridge.channels.whatsapp.media import GraphMedia
from channel_bridge.channels.whatsapp.payloads import MAX_TEXT, split_reply
from channel_bridge.channels.whatsapp.reasons import REASONS
from channel_bridge.channels.whatsapp.routes import Webhook
from channel_bridge.channels.whatsapp.templates import GraphTemplates
from channel_bridge.messages import Outbound, Reply
from shared.fields import reveal
from shared.identities import WHATSAPP
from shared.tenants.tenant import Prices, Tenant
from shared.web.requests import Routes


class WhatsApp(PushChannel):
    name = WHATSAPP
    title = "WhatsApp"
    max_length = MAX_TEXT
    # After it, Meta takes only templates.
    window = timedelta(hours=24)
    reasons = REASONS
    # Meta hides the phone of some senders who have a username.
    takes_link_codes = True

    def __init__(self, resources: ChannelResources) -> None:
        self._settings = resources.settings
        self._graph = Graph(resources.http, resources.settings)
        self.receipts = self._graph
        media = GraphMedia(self._graph, resources.http, resources.settings)
        self.media = media
        self.uploads = media
        self.templates = GraphTemplates(self._graph)

    def routes(self, ingress: Ingress) -> Routes:
        return Webhook(self, self._settings, ingress.intake).routes

    def split(self, reply: Reply) -> list[Reply]:
        return split_reply(reply)

    async def send(self, tenant: Tenant, outbound: Outbound, *, reference: UUID) -> str:
        return await self._graph.send(tenant, outbound, reference=reference)

    async def is_reachable(self, tenant: Tenant) -> bool:
        return await self._graph.is_reachable(tenant)

    def rates(self, tenant: Tenant) -> Rates:
        # Meta allows a recipient a burst of 45. The default leaves some of it for what the number
        # sends by other means.
        return Rates(
            messages_per_second=tenant.messages_per_second,
            recipient_burst=self._settings.recipient_burst,
            recipient_interval=timedelta(milliseconds=self._settings.recipient_interval_ms),
        )

    def credentials(self, tenant: Tenant) -> str:
        return repr((tenant.phone_number_id, reveal(tenant.access_token), tenant.graph_base_url))

    def message_price(self, prices: Prices) -> float | None:
        return prices.whatsapp_message
