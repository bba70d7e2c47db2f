"""Telling an operator how to install an optional dependency."""

from importlib.util import find_spec

from shared import __version__


def how_to_install(extra: str) -> str:
    if find_spec("mcp_server"):
        return f"In Guarita's folder, run `pip install '.[{extra}]'`."
    wheel = f"guarita_edge-{__version__}-py3-none-any.whl"
    return f'In the folder of the agent\'s wheel, run `pip install "{wheel}[{extra}]"`.'
