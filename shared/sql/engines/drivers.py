"""Loading the drivers that come with an extra."""

from importlib import import_module
from typing import Any

from shared.process.extras import how_to_install
from shared.wire import CallError, ErrorCode

_NEEDS = "The database's driver needs"


def load_driver(module: str, *, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        message = f"{_NEEDS} the `{extra}` extra. {how_to_install(extra)}"
        # An operator is shown the cause in place of the message. It says more only if the driver
        # is there and lacks something else, such as a library of the system.
        is_absent = isinstance(error, ModuleNotFoundError) and error.name == module
        raise CallError(ErrorCode.SOURCE_NOT_CONFIGURED, message) from None if is_absent else error


def lacks_driver(error: CallError) -> bool:
    """By its message, which is all that comes from an edge agent."""
    return error.message.startswith(_NEEDS)
