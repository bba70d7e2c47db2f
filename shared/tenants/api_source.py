"""The fields of a tenant's source that describe an HTTP API."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt, SecretStr
from pydantic import StringConstraints as Constraints

from shared.fields import Secret, Token
from shared.models import BaseUrl, FileModel


def _read_pem(value: object) -> object:
    if not isinstance(value, str):
        return value
    if "-----BEGIN " not in value:
        raise ValueError("must be the PEM text itself, from its -----BEGIN line on")
    # On the one line of a variable, a PEM file has its line breaks spelled out.
    return value.replace("\\n", "\n").replace("\r\n", "\n")


def _check_header(value: SecretStr) -> SecretStr:
    if not all(" " <= character <= "~" for character in value.get_secret_value()):
        raise ValueError("travels in an HTTP header, so it cannot hold line breaks or accents")
    return value


Pem = Annotated[SecretStr, BeforeValidator(_read_pem)]
HeaderName = Annotated[str, Constraints(pattern=r"^[A-Za-z0-9_-]+$")]


class PersonJwt(FileModel):
    issuer: str = "guarita"
    audience: str
    private_key: Pem | None = None
    """Without one, Guarita makes the tenant a key."""


class ApiSource(FileModel):
    base_url: BaseUrl | None = None
    token: Token | None = None
    headers: dict[HeaderName, Annotated[Secret, AfterValidator(_check_header)]] = Field(
        default_factory=dict
    )
    jwt: PersonJwt | None = None
    client_certificate: Pem | None = None
    client_key: Pem | None = None
    ca_certificate: Pem | None = None
    timeout_ms: PositiveInt | None = None
