"""The pydantic bases for what people write in files and what runtimes send each other."""

from collections.abc import Iterable
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator
from pydantic.alias_generators import to_camel
from pydantic_core import PydanticCustomError

from shared.text.words import did_you_mean

_PLAINER = {"model_type": "expected keys and values", "tuple_type": "expected a list, as in [a, b]"}


class WireModel(BaseModel):
    """camelCase on the wire. Unknown keys are ignored, so that runtimes upgrade one at a time."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        frozen=True,
        defer_build=True,
        hide_input_in_errors=True,
    )

    def to_wire(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)


class FileModel(WireModel):
    """Written by hand: an empty value means unset, and an unknown key is a mistake."""

    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    @classmethod
    def file_keys(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        known = cls.file_keys()
        for key in data:
            if key not in known:
                context = {"key": key, "hint": did_you_mean(str(key), known)}
                raise PydanticCustomError("unknown_key", "unknown key. {hint}", context)
        return {key: value for key, value in data.items() if not _is_empty(value)}


def _is_empty(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def check_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be an address that starts with http:// or https://")
    return url


BaseUrl = Annotated[str, AfterValidator(lambda url: check_url(url).rstrip("/"))]


def field_path(location: Iterable[str | int]) -> str:
    """Spell a place in a document, as in `tenants[0].llm.apiKey`."""
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in location)
    return "".join(steps).removeprefix(".")


def complaints(error: ValidationError) -> list[str]:
    """One line for each wrong field. Values are left out, because some are secrets."""
    lines = []
    for problem in error.errors(include_url=False, include_input=False):
        location = problem["loc"]
        if problem["type"] == "unknown_key":
            location = (*location, problem["ctx"]["key"])
        message = _PLAINER.get(problem["type"]) or problem["msg"].removeprefix("Value error, ")
        lines.append(f"{field_path(location)}: {message}" if location else message)
    return lines
