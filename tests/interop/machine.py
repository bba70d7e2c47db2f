"""Someone's computer: a new home, an empty environment, and a person to sign in when asked."""

import asyncio
import os
import re
import subprocess
import sys
import termios
from dataclasses import dataclass, field
from pathlib import Path

import httpx2

from tests.support.commands import guarita
from tests.support.oauth import Tab
from tests.support.panel import words
from tests.support.waiting import eventually

HERE = Path(__file__).parent
TOOLS = Path(sys.prefix, "interop")
NODE_BIN = TOOLS / "node_modules/.bin"

_QUIET = """CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC DISABLE_TELEMETRY DISABLE_ERROR_REPORTING
DISABLE_AUTOUPDATER DO_NOT_TRACK HERMES_DISABLE_LAZY_INSTALLS NO_COLOR""".split()
_SIGN_IN_URL = re.compile(r"(http://[\d.:]+/oauth/authorize\?[!-~]+)[^!-~]")


@dataclass
class Machine:
    home: Path
    demo: object
    http: object
    variables: dict = field(default_factory=dict)

    @property
    def url(self):
        return self.demo.stack["mcpUrl"]

    @property
    def _options(self):
        path = f"{NODE_BIN}:{TOOLS}/node/bin:{TOOLS}/hermes/bin:/usr/bin:/bin"
        env = {"HOME": self.home, "TMPDIR": self.home, "PATH": path, "BROWSER": "true"}
        # Nothing is to go near the real user's keychain.
        env |= {"MCP_INSPECTOR_SECRET_STORE": "file", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        env |= {"LANG": "C.UTF-8", "TERM": "dumb", **dict.fromkeys(_QUIET, "1"), **self.variables}
        return {"env": env, "cwd": self.home}

    async def connect(self, *arguments):
        """What `guarita connect` says to paste."""
        printed = await guarita("connect", *arguments, "--data-dir", self.demo.data_dir)
        assert printed.returncode == 0, printed.stderr
        return printed.stdout

    async def run(self, *command):
        """Only the output, since several of these programs exit 0 when they fail."""
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
        done = await asyncio.to_thread(
            subprocess.run,
            command,
            stderr=subprocess.STDOUT,
            timeout=100,
            **streams,
            **self._options,
        )
        return done.stdout.decode()

    async def run_signing_in(self, *command):
        """In a terminal. When it prints an address to sign in at, claude.teste does."""
        ours, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (50, 2000))
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        process = subprocess.Popen(["timeout", "90", *command], **streams, **self._options)
        os.close(theirs)
        output = b""
        asked = None
        try:
            while chunk := await asyncio.to_thread(_read, ours):
                output += chunk
                if not asked:
                    asked = _SIGN_IN_URL.search(output.decode(errors="replace"))
                    if asked:
                        await self._sign_in(asked[1])
        finally:
            process.terminate()
            await asyncio.to_thread(process.wait)
            os.close(ours)
        assert asked, output.decode()
        return output.decode()

    async def _sign_in(self, url):
        tab = Tab(self.http, url)
        consent = await tab.sign_in("claude.teste", "claude123")
        assert consent.status_code == 200, (url, words(consent))
        callback = (await tab.submit(decision="allow")).headers["location"]

        async def is_delivered():
            # Some print the address a moment before they listen.
            try:
                await self.http.get(callback)
            except httpx2.ConnectError:
                return False
            return True

        await eventually(is_delivered)


def _read(terminal):
    try:
        return os.read(terminal, 65536)
    except OSError:
        return b""
