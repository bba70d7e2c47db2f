"""Running the demo: one real question through the whole path, then what to try next."""

import asyncio
import shlex
import sys
import textwrap
from pathlib import Path

import click

from channel_bridge.simulator import PAGE_PATH
from guarita.demo.seed import refuse_real_data, seed
from guarita.settings import StackSettings
from guarita.stack import Stack, open_stack
from mcp_server.apply.manifest import Manifest
from shared.errors import SetupError
from shared.orchestration import reveal
from shared.stack_file import default_data_dir

_QUESTION = "estoque"
_ANSWER_TIMEOUT_SECONDS = 90


async def run_demo(settings: StackSettings, *, check: bool) -> None:
    if not settings.is_local:
        raise SetupError("The demo's secrets are public, so it is loopback only. Unset PUBLIC_URL.")
    async with open_stack(settings, demo=True) as stack:
        await refuse_real_data(stack)
        stack.start_runtimes()
        manifest = await seed(stack)
        await stack.wait_until_ready()
        person = manifest.user_access[0]
        answer = await _ask(stack, f"{manifest.tenants[0].phone_number_id}/{person.user_id}")
        click.echo(f"\n{person.name}, on WhatsApp:\n  {_QUESTION}\n")
        click.echo(f"Guarita:\n{textwrap.indent(answer, '  ')}\n")
        _check_figures(stack, answer)
        if not check:
            await stack.supervise(_next_steps(stack, manifest))


async def _ask(stack: Stack, chat: str) -> str:
    url = f"{stack.url}{PAGE_PATH}/api/chats/{chat}"
    try:
        async with asyncio.timeout(_ANSWER_TIMEOUT_SECONDS):
            await stack.http.post(url, json={"text": _QUESTION}, timeout=None)
            while True:
                bubbles = (await stack.http.get(url, timeout=None)).json()["bubbles"]
                if bubbles and bubbles[-1]["from_business"]:
                    payload = bubbles[-1]["payload"]
                    return str(payload["text"]["body"] if "text" in payload else payload)
                await asyncio.sleep(0.05)
    except TimeoutError:
        raise SetupError(f"No answer came back. See {stack.settings.log_file}.") from None


def _check_figures(stack: Stack, answer: str) -> None:
    """An apology is a reply too, but it does not show that the path works."""
    if not any(character.isdigit() for character in answer):
        raise SetupError(f"The answer holds no figures. See {stack.settings.log_file}.")


def _next_steps(stack: Stack, manifest: Manifest) -> str:
    person, token = manifest.user_access[0], reveal(manifest.mcp_clients[0].token)
    command = shlex.quote(str(Path(sys.executable).with_name("guarita")))
    if stack.data_dir.path != default_data_dir():
        command = f"GUARITA_DATA_DIR={shlex.quote(str(stack.data_dir.path))} {command}"
    return f"""\
Chat in the simulator:
  {stack.url}{PAGE_PATH}

Give Claude Code the same access as {person.name}:
  claude mcp add --transport http guarita {stack.mcp_url} --header "Authorization: Bearer {token}"

Add tenants and people of your own:
  {command} apply FILE

The log is {stack.settings.log_file}. Ctrl-C stops everything."""
