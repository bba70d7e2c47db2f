"""A Windows machine, as far as Wine is one: its Python, and the edge wheel put in by pip."""

import asyncio
import os
import shutil
import subprocess
import sys
import termios
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PYTHON_VERSION = "3.13"
PYTHON = r"C:\Program Files\Python\python.exe"
ENVIRONMENT = r"C:\Program Files\Guarita Edge"
GUARITA_EDGE = rf"{ENVIRONMENT}\Scripts\guarita-edge.exe"

_PROGRAMS = ("wine", "x86_64-w64-mingw32-gcc", "micromamba")
# Wheels that are built with Rust need this function, which Wine 8 lacks.
_PROCESS_PRNG = """
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
    return SystemFunction036(data, (ULONG)size);
}
"""


@dataclass(frozen=True)
class Windows:
    prefix: Path

    @property
    def drive(self):
        return self.prefix / "drive_c"

    @property
    def home(self):
        return self.drive / "ProgramData" / "guarita-edge"

    @property
    def variables(self):
        """None of this machine's, which Wine would pass on."""
        return {
            "PATH": os.environ["PATH"],
            "HOME": str(self.prefix),
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(self.prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml=",
        }

    def boot(self):
        """Apart from any command, whose pipes Wine's own services would inherit and hold open."""
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "env": self.variables}
        subprocess.run(["wineserver", "--persistent"], check=True, **quiet)
        subprocess.run(["wine", "wineboot"], check=True, **quiet)

    def shut_down(self):
        """Ends the processes of this prefix alone."""
        subprocess.run(["wineserver", "--kill"], env=self.variables)
        subprocess.run(["wineserver", "--wait"], env=self.variables)

    def run_now(self, *command, stdin="", check=False):
        done = subprocess.run(
            ["wine", *map(str, command)],
            env=self.variables,
            cwd=self.drive,
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=600,
        )
        assert not (check and done.returncode), done.stdout
        return done

    @contextmanager
    def in_a_terminal(self, *command):
        """Wine gives it a console. Yields the process, and a file to type into."""
        keyboard, terminal = os.openpty()
        termios.tcsetwinsize(terminal, (25, 80))
        process = subprocess.Popen(
            ["setsid", "--ctty", "wine", *command],
            env=self.variables,
            cwd=self.drive,
            stdin=terminal,
            stdout=terminal,
            stderr=terminal,
        )
        os.close(terminal)
        with os.fdopen(keyboard, "wb", buffering=0) as keys:
            try:
                yield process, keys
            finally:
                process.kill()
                process.wait()

    async def run(self, *command, **options):
        return await asyncio.to_thread(self.run_now, *command, **options)


def require_programs():
    missing = [name for name in _PROGRAMS if not shutil.which(name)]
    assert not missing, f"Install {', '.join(missing)}: see docs/guides/tenants/edge-windows.md."


def install_windows(windows):
    windows.boot()
    windows.run_now("winecfg", "-v", "win10", check=True)
    # Wine gives a service 10 seconds to report in, where Windows gives 30.
    timeout = ["/v", "ServicesPipeTimeout", "/d", "30000", "/f"]
    windows.run_now("reg", "add", r"HKLM\System\CurrentControlSet\Control", *timeout, check=True)
    windows.shut_down()
    windows.boot()


def install_python(windows, channel):
    python = windows.drive / "Program Files" / "Python"
    create = ["micromamba", "create", "--quiet", "--yes", "--prefix", windows.prefix / "python"]
    source = ["--platform", "win-64", "--override-channels", "--channel", channel]
    subprocess.run([*create, *source, f"python={PYTHON_VERSION}"], check=True)
    (windows.prefix / "python").rename(python)
    # As python.org's installer has them, where conda counts on PATH.
    for library in (python / "Library" / "bin").glob("*.dll"):
        shutil.copy(library, python / "DLLs")
    # Wine 8 lacks CopyFile2 and part of WMI. Python does without them if they are not there.
    (python / "DLLs" / "_wmi.pyd").unlink()
    (python / "Lib" / "sitecustomize.py").write_text("import _winapi\ndel _winapi.CopyFile2\n")
    stand_in = windows.drive / "windows" / "system32" / "bcryptprimitives.dll"
    if not stand_in.exists():
        compile_ = ["x86_64-w64-mingw32-gcc", "-shared", "-x", "c", "-", "-o", stand_in]
        subprocess.run([*compile_, "-ladvapi32"], input=_PROCESS_PRNG.encode(), check=True)


def install_agent(windows):
    """With Windows' own pip, from wheels that this machine has fetched for it."""
    wheels = windows.drive / "wheels"
    subprocess.run([sys.executable, "-m", "venv", windows.prefix / "fetcher"], check=True)
    pip = [windows.prefix / "fetcher" / "bin" / "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "-w", wheels, ROOT / "deploy/edge"], check=True)
    [wheel] = wheels.iterdir()
    constraints = ["--constraint", ROOT / "constraints.txt"]
    target = ["--platform", "win_amd64", "--python-version", PYTHON_VERSION, "--only-binary=:all:"]
    # pip reads markers as of the machine that it runs on.
    wanted = [f"{wheel}[sqlserver,oracle]", *_only_for_windows()]
    subprocess.run([*pip, "download", "-d", wheels, *target, *constraints, *wanted], check=True)

    windows.run_now(PYTHON, "-m", "venv", ENVIRONMENT, check=True)
    install = [rf"{ENVIRONMENT}\Scripts\python.exe", "-m", "pip", "install", "--no-index"]
    install += ["--no-compile", "--find-links", r"C:\wheels"]
    windows.run_now(*install, rf"C:\wheels\{wheel.name}[sqlserver,oracle]", check=True)


def _only_for_windows():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    return [line.partition(" ;")[0] for line in lines if "sys_platform == 'win32'" in line]
