"""`guarita-edge service install` and `remove`."""

import hashlib
import struct
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pywintypes
import win32security
import win32service
import win32serviceutil
import winerror

from edge_agent.windows.home import HOME, LOGS, SETTINGS, TOOLS
from edge_agent.windows.service import NAME
from shared.errors import SetupError

# Windows makes this account for the service. It has no password, and no other program shares it.
ACCOUNT = rf"NT SERVICE\{NAME}"

_RESTART_MS = 10_000
_STOP_SECONDS = 60
# The last two are of a service that has just failed.
_NOT_RUNNING = (
    winerror.ERROR_SERVICE_NOT_ACTIVE,
    winerror.ERROR_BROKEN_PIPE,
    winerror.ERROR_NO_DATA,
)
_READ = "0x1200a9"
_MODIFY = "0x1301bf"
_FIRST_SETTINGS = """\
# Write a value that has a backslash or a # between single quotes.
EDGE_CORE_URL=
EDGE_AGENT_TENANT_ID=
EDGE_AGENT_TOKEN=

# Or postgres, oracle or mysql, with their own variables.
EDGE_DATA_BACKEND=sqlserver
SQLSERVER_URL=
"""


def install() -> None:
    """Running it again keeps the settings, the tools, and any other account chosen for it."""
    for folder in (sys.base_prefix, sysconfig.get_path("purelib")):
        if Path(folder).is_relative_to(Path.home()):
            raise SetupError(
                f"{folder} is in your profile, which a service cannot read. Install Python for "
                "all users, and the agent under Program Files."
            )
    with _explained(), _manager() as manager:
        _make_home()
        service = _update(manager) if _is_installed(manager) else _create(manager)
        with _closed(service):
            _restart_on_failure(service)


def remove() -> None:
    """The folder stays."""
    with _explained(), _manager() as manager:
        if not _is_installed(manager):
            raise SetupError(f"There is no service {NAME}.")
        with _closed(_open(manager)) as service:
            _stop(service)
            win32service.DeleteService(service)


def service_sid(name: str) -> str:
    """As Windows derives it from a service's name."""
    digest = hashlib.sha1(name.upper().encode("utf-16-le"), usedforsecurity=False).digest()
    return "S-1-5-80-" + "-".join(map(str, struct.unpack("<5I", digest)))


def _stop(service: Any) -> None:
    try:
        win32service.ControlService(service, win32service.SERVICE_CONTROL_STOP)
    except pywintypes.error as error:
        if error.winerror not in _NOT_RUNNING:
            raise
    else:
        win32serviceutil.WaitForServiceStatus(NAME, win32service.SERVICE_STOPPED, _STOP_SECONDS)


def _command() -> str:
    """A virtual environment's python.exe only launches another, which Windows would not watch."""
    packages = sysconfig.get_path("purelib")
    code = f"import site; site.addsitedir({packages!r}); "
    code += "from edge_agent.windows.service import main; main()"
    python = Path(sys.base_prefix, "python.exe")
    return f'"{python}" ' + subprocess.list2cmdline(["-I", "-S", "-c", code])


def _is_installed(manager: Any) -> bool:
    return any(name == NAME for name, *_ in win32service.EnumServicesStatus(manager))


def _create(manager: Any) -> Any:
    return win32service.CreateService(
        manager,
        NAME,
        "Guarita edge agent",
        win32service.SERVICE_ALL_ACCESS,
        win32service.SERVICE_WIN32_OWN_PROCESS,
        win32service.SERVICE_AUTO_START,
        win32service.SERVICE_ERROR_NORMAL,
        _command(),
        None,
        False,
        None,
        ACCOUNT,
        None,
    )


def _open(manager: Any) -> Any:
    return win32service.OpenService(manager, NAME, win32service.SERVICE_ALL_ACCESS)


def _update(manager: Any) -> Any:
    service = _open(manager)
    same = win32service.SERVICE_NO_CHANGE
    win32service.ChangeServiceConfig(
        service, same, same, same, _command(), None, False, None, None, None, None
    )
    return service


def _restart_on_failure(service: Any) -> None:
    actions = {
        "ResetPeriod": 24 * 3600,
        "RebootMsg": "",
        "Command": "",
        # The last one is repeated at every later failure.
        "Actions": [(win32service.SC_ACTION_RESTART, _RESTART_MS)],
    }
    win32service.ChangeServiceConfig2(service, win32service.SERVICE_CONFIG_FAILURE_ACTIONS, actions)


def _make_home() -> None:
    """Anyone can read ProgramData, and `.env` has passwords. The service writes only its logs."""
    HOME.mkdir(exist_ok=True)
    _protect(HOME, service_may=_READ)
    TOOLS.mkdir(exist_ok=True)
    LOGS.mkdir(exist_ok=True)
    _protect(LOGS, service_may=_MODIFY)
    if not SETTINGS.exists():
        SETTINGS.write_text(_FIRST_SETTINGS, encoding="utf-8")


def _protect(folder: Path, *, service_may: str) -> None:
    """For the system, the administrators and the service alone, with all that is inside it."""
    rights = {"SY": "FA", "BA": "FA", service_sid(NAME): service_may}
    entries = "".join(f"(A;OICI;{right};;;{who})" for who, right in rights.items())
    descriptor = win32security.ConvertStringSecurityDescriptorToSecurityDescriptor(
        f"O:BAD:P{entries}", win32security.SDDL_REVISION_1
    )
    win32security.SetNamedSecurityInfo(
        str(folder),
        win32security.SE_FILE_OBJECT,
        win32security.OWNER_SECURITY_INFORMATION
        | win32security.DACL_SECURITY_INFORMATION
        | win32security.PROTECTED_DACL_SECURITY_INFORMATION,
        descriptor.GetSecurityDescriptorOwner(),
        None,
        descriptor.GetSecurityDescriptorDacl(),
        None,
    )


def _manager() -> Any:
    return _closed(win32service.OpenSCManager(None, None, win32service.SC_MANAGER_ALL_ACCESS))


@contextmanager
def _closed(handle: Any) -> Iterator[Any]:
    try:
        yield handle
    finally:
        win32service.CloseServiceHandle(handle)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (pywintypes.error, OSError) as error:
        is_denied = getattr(error, "winerror", None) == winerror.ERROR_ACCESS_DENIED
        hint = " Run this as an administrator." if is_denied else ""
        raise SetupError(f"Windows refused: {error.strerror}{hint}") from error
