"""The process that Windows starts for the service."""

import asyncio
import os
import sys
import traceback
from concurrent.futures import Future
from contextlib import redirect_stderr

import servicemanager
import win32service
from win32serviceutil import ServiceFramework

from edge_agent.loop import run
from edge_agent.windows.home import LOGS
from shared.errors import SetupError
from shared.process.log_queue import flush_logs

NAME = "guarita-edge"

_STOP_HINT_MS = 30_000


def main() -> None:
    # A service has no console. Whatever would go there tells why its last start failed.
    with (LOGS / "service.log").open("w", encoding="utf-8") as file, redirect_stderr(file):
        servicemanager.Initialize(NAME, None)
        servicemanager.PrepareToHostSingle(_Service)
        servicemanager.StartServiceCtrlDispatcher()


class _Service(ServiceFramework):  # type: ignore[misc]
    _svc_name_ = NAME

    def __init__(self, arguments: list[str]) -> None:
        self._stop_asked = Future[None]()
        super().__init__(arguments)

    def SvcDoRun(self) -> None:  # noqa: N802
        try:
            self._serve()
        except SetupError as error:
            _fail(f"Error: {error}\n")
        except Exception:  # noqa: BLE001 - the top of the process
            _fail(traceback.format_exc())
        flush_logs()

    def SvcStop(self) -> None:  # noqa: N802
        """Windows calls it in another thread, perhaps before the loop has started."""
        self.ReportServiceStatus(win32service.SERVICE_STOP_PENDING, waitHint=_STOP_HINT_MS)
        if not self._stop_asked.done():
            self._stop_asked.set_result(None)

    def SvcShutdown(self) -> None:  # noqa: N802
        self.SvcStop()

    def _serve(self) -> None:
        # Only now: Windows gives a service 30 seconds to report in, even while it is booting.
        from edge_agent.serving import serve
        from edge_agent.windows.settings import read_home_settings

        settings = read_home_settings()
        log_file = settings.log_file or LOGS / "edge.log"
        run(serve(settings.model_copy(update={"log_file": log_file}), self._stop_signal))

    def _stop_signal(self) -> asyncio.Event:
        stopping = asyncio.Event()
        asyncio.wrap_future(self._stop_asked).add_done_callback(lambda _: stopping.set())
        return stopping


def _fail(text: str) -> None:
    """Windows restarts a service that ends without saying that it has stopped."""
    flush_logs()
    sys.stderr.write(text)
    sys.stderr.flush()
    os._exit(1)
