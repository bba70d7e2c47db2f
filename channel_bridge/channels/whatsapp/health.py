"""What Meta says of a number's fitness to send, and of the apps that hear its account."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from channel_bridge.channel import ChannelError, Remedy
from channel_bridge.channels.whatsapp.graph_api import Graph
from shared.tenants.tenant import Tenant

_Answer = TypeVar("_Answer", bound=BaseModel)

_ABOUT_CALLS = range(138000, 139000)


class Obstacle(BaseModel):
    error_code: int
    error_description: str = ""
    possible_solution: str = ""


class Entity(BaseModel):
    """The number, its account, the business or the app."""

    entity_type: str
    id: str
    can_send_message: str
    """`AVAILABLE`, `LIMITED` or `BLOCKED`."""
    errors: tuple[Obstacle, ...] = ()
    additional_info: tuple[str, ...] = ()

    @property
    def obstacles(self) -> list[Obstacle]:
        return [error for error in self.errors if error.error_code not in _ABOUT_CALLS]


class Health(BaseModel):
    entities: tuple[Entity, ...]

    def id_of(self, entity_type: str) -> str | None:
        return next((each.id for each in self.entities if each.entity_type == entity_type), None)


class _Number(BaseModel):
    health_status: Health


class _App(BaseModel):
    id: str


class _Subscription(BaseModel):
    whatsapp_business_api_data: _App


class _Subscriptions(BaseModel):
    data: tuple[_Subscription, ...]


async def read_health(graph: Graph, tenant: Tenant) -> Health:
    params = {"fields": "health_status"}
    answer = await graph.request(tenant, "GET", str(tenant.phone_number_id), params=params)
    return _parse(_Number, answer).health_status


async def subscribed_apps(graph: Graph, tenant: Tenant, business_account_id: str) -> set[str]:
    answer = await graph.request(tenant, "GET", f"{business_account_id}/subscribed_apps")
    return {each.whatsapp_business_api_data.id for each in _parse(_Subscriptions, answer).data}


def _parse(shape: type[_Answer], answer: object) -> _Answer:
    try:
        return shape.model_validate(answer)
    except ValidationError as error:
        raise ChannelError(Remedy.RETRY, "unreadable_answer") from error
