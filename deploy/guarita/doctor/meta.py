"""Checks of one tenant's number at Meta: its token, its health and its app's subscription."""

from channel_bridge.channel import ChannelError, Remedy
from channel_bridge.channels.whatsapp.graph_api import NO_RIGHTS, Graph
from channel_bridge.channels.whatsapp.health import Entity, Health, read_health, subscribed_apps
from guarita.doctor.findings import Finding
from guarita.settings import StackSettings
from shared.tenants.tenant import Tenant

_FIX_ACCESS = (
    "Make a permanent system-user token with whatsapp_business_messaging for this number, "
    "and set it as the tenant's `accessToken`."
)
_FIX_ID = "Check `phoneNumberId`: it is Meta's id, and not the phone itself."
_FIX_RIGHTS = f"{_FIX_ID} If it is right, give the token's system user this WhatsApp account."
_FIX_MANAGEMENT = "Give the token the permission whatsapp_business_management."
_ENTITIES = {"PHONE_NUMBER": "number", "WABA": "account", "BUSINESS": "business", "APP": "app"}


async def check_token(graph: Graph, tenant: Tenant, settings: StackSettings) -> Finding:
    if not (tenant.app_secret or settings.meta_app_secret):
        fix = "Set the tenant's `appSecret`, or META_APP_SECRET."
        return Finding("FAILED", "Meta", "no app secret, so every webhook is refused", fix)
    try:
        await graph.request(tenant, "GET", str(tenant.phone_number_id))
    except ChannelError as error:
        fixes = {Remedy.FIX_TENANT: _FIX_ACCESS, Remedy.GIVE_UP: _FIX_ID}
        fix = fixes.get(error.remedy, f"Check that this machine reaches {graph.base_url(tenant)}.")
        if error.reason == NO_RIGHTS:
            fix = _FIX_RIGHTS
        return Finding("FAILED", "Meta token", f"error {error.reason}", fix)
    return Finding("ok", "Meta token")


async def check_number(graph: Graph, tenant: Tenant) -> list[Finding]:
    try:
        health = await read_health(graph, tenant)
    except ChannelError as error:
        return [_unread("Meta health", error)]
    unfit = [each for each in health.entities if each.can_send_message != "AVAILABLE"]
    findings = [_of_entity(entity) for entity in unfit] or [Finding("ok", "Meta health")]
    return [*findings, await _check_subscription(graph, tenant, health)]


def _of_entity(entity: Entity) -> Finding:
    subject = f"Meta {_ENTITIES.get(entity.entity_type, entity.entity_type)}"
    obstacles = entity.obstacles
    reasons = [f"{each.error_description} ({each.error_code})" for each in obstacles]
    detail = " ".join([f"{entity.can_send_message.lower()}.", *reasons, *entity.additional_info])
    fix = " ".join(each.possible_solution for each in obstacles) or "See WhatsApp Manager."
    is_blocked = entity.can_send_message == "BLOCKED"
    return Finding("FAILED" if is_blocked else "warning", subject, detail, fix)


async def _check_subscription(graph: Graph, tenant: Tenant, health: Health) -> Finding:
    """The health names the number's account, and the app whose token asked."""
    subject = "Meta subscription"
    account = health.id_of("WABA")
    app = health.id_of("APP")
    if not (account and app):
        return Finding("skipped", subject, "Meta did not name the account and the app")
    try:
        apps = await subscribed_apps(graph, tenant, account)
    except ChannelError as error:
        return _unread(subject, error)
    if app in apps:
        return Finding("ok", subject)
    detail = f"app {app} is not subscribed to account {account}, so no message reaches it"
    return Finding("FAILED", subject, detail, f"POST /{account}/subscribed_apps with the token.")


def _unread(subject: str, error: ChannelError) -> Finding:
    return Finding("warning", subject, f"could not be read: error {error.reason}", _FIX_MANAGEMENT)
