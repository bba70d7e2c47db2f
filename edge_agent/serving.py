"""Running the agent in its mode, from a terminal or as a service."""

import asyncio
from collections.abc import Callable

from edge_agent.settings import EdgeSettings
from shared.process.logs import configure_logs


async def serve(settings: EdgeSettings, stop_signal: Callable[[], asyncio.Event]) -> None:
    stopping = stop_signal()
    configure_logs(settings, process="edge", shares_file=False)
    if settings.edge_agent_mode == "reverse-client":
        from edge_agent.reverse_client import run_reverse_client

        await run_reverse_client(settings, stopping)
    else:
        from edge_agent.legacy_server import run_legacy_server
        from shared.web.serving import listen

        listener = listen(
            settings.edge_agent_host, settings.edge_agent_port, flag="EDGE_AGENT_PORT"
        )
        await run_legacy_server(settings, listener, stopping)
