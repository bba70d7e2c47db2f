"""`guarita chat`: a conversation in the terminal that shows each tool call."""

import asyncio
import json
import re
import sys
import textwrap
from collections.abc import Iterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, suppress

import click
import uvloop

from channel_bridge.assistant import phrases
from channel_bridge.assistant.prompts import essentials
from channel_bridge.console import Answer, Console
from channel_bridge.local_console import LocalConsole
from shared.documents import encoding_of

_PROMPT = "Você: "
_LEAVE = ("sair", "exit", "quit")
_MAX_RESULT_CHARACTERS = 1500
# A tool's data must not be able to drive the terminal.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def run_chat(opening: AbstractAsyncContextManager[Console | LocalConsole]) -> None:
    # The loop runs only while a question is out, so that the prompt keeps Ctrl-C and line editing.
    with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
        resources = AsyncExitStack()
        console = runner.run(resources.enter_async_context(opening))
        try:
            with suppress(KeyboardInterrupt):
                for line in _typed_lines() if sys.stdin.isatty() else _piped_lines():
                    if line.lower() in _LEAVE:
                        break
                    _show(runner.run(console.ask(line)))
        finally:
            runner.run(resources.aclose())


def _typed_lines() -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401 - gives `input` editing and history

    click.echo("Mande ajuda para ver o que pedir, ou sair para encerrar.\n")
    with suppress(EOFError):
        while True:
            if line := input(_PROMPT).strip():
                yield line
    click.echo()


def _piped_lines() -> Iterator[str]:
    for raw in sys.stdin.buffer:
        if line := raw.decode(encoding_of(raw), errors="replace").strip():
            _echo(_PROMPT + line)
            yield line


def _show(answer: Answer) -> None:
    for detail in (event.detail for event in answer.events if event.kind == "tool"):
        result = _json(essentials(detail["result"]) if "result" in detail else detail["error"])
        if len(result) > _MAX_RESULT_CHARACTERS:
            result = f"{result[:_MAX_RESULT_CHARACTERS]}…"
        _echo(f"  Ferramenta: {detail['tool']}", fg="cyan")
        _echo(f"  Argumentos: {_json(detail['arguments'])}\n  Resultado: {result}", dim=True)
    text = answer.reply.text if answer.reply else phrases.SLOW_DOWN
    options = [f"• {option.label}" for option in (answer.reply.options if answer.reply else ())]
    _echo("Assistente:\n" + textwrap.indent("\n".join([text, *options]), "  ") + "\n")


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _echo(text: str, *, fg: str | None = None, dim: bool | None = None) -> None:
    click.secho(_CONTROL.sub(" ", text), fg=fg, dim=dim)
