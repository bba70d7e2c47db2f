"""`guarita chat`: a conversation in the terminal."""

import asyncio
import itertools
import json
import re
import sys
import textwrap
from collections.abc import Iterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, suppress
from pathlib import Path

import click
import uvloop

from channel_bridge.cli.consoles import Answer, Console, LocalConsole
from channel_bridge.language import phrases
from channel_bridge.messages import File, Reply
from channel_bridge.trace import Event
from shared.text.encodings import decode_text

_PROMPT = "Você: "
_LEAVE = ("sair", "exit", "quit")
_MAX_RESULT_CHARACTERS = 1500
_NOT_SHOWN = ("schemaVersion", "toolName", "traceId")
# A tool's data must not be able to drive the terminal.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def run_chat(
    opening: AbstractAsyncContextManager[Console | LocalConsole], *, save_to: Path
) -> None:
    # The loop runs only while a question is out, so that the prompt keeps Ctrl-C and line editing.
    with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
        resources = AsyncExitStack()
        console = runner.run(resources.enter_async_context(opening))
        try:
            with suppress(KeyboardInterrupt):
                for line in _typed_lines() if sys.stdin.isatty() else _piped_lines():
                    if line.lower() in _LEAVE:
                        break
                    _show(runner.run(console.ask(line)), save_to)
        finally:
            runner.run(resources.aclose())


def _typed_lines() -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401 - gives `input` editing and history

    click.echo("Mande ajuda para ver o que pedir, ou sair para encerrar.\n")
    with suppress(EOFError):
        while True:
            line = input(_PROMPT).strip()
            if line:
                yield line
    click.echo()


def _piped_lines() -> Iterator[str]:
    for raw in sys.stdin.buffer:
        line = decode_text(raw).strip()
        if line:
            _echo(_PROMPT + line)
            yield line


def _show(answer: Answer, save_to: Path) -> None:
    for event in answer.events:
        if event.kind == "tool":
            _show_call(event)
    reply = answer.reply or Reply(text=phrases.SLOW_DOWN)
    lines = [reply.text, *(f"• {option.label}" for option in reply.options)]
    if reply.file:
        lines += ["", _save(reply.file, save_to)]
    _echo("Assistente:\n" + textwrap.indent("\n".join(lines), "  ") + "\n")


def _save(file: File, folder: Path) -> str:
    """Says where. An earlier file of the same name is kept."""
    wanted = folder / file.name
    numbered = (wanted.with_stem(f"{wanted.stem}-{number}") for number in itertools.count(2))
    try:
        path = next(each for each in itertools.chain([wanted], numbered) if not each.exists())
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file.content)
    except OSError as error:
        return f"Não consegui salvar {wanted}: {error.strerror}. Use --save-to."
    return f"Arquivo salvo: {path}"


def _show_call(event: Event) -> None:
    detail = event.detail
    if "result" in detail:
        shown = {key: value for key, value in detail["result"].items() if key not in _NOT_SHOWN}
        result = _json(shown)
    else:
        result = _json(detail["error"])
    if len(result) > _MAX_RESULT_CHARACTERS:
        result = f"{result[:_MAX_RESULT_CHARACTERS]}…"
    _echo(f"  Ferramenta: {detail['tool']}", fg="cyan")
    _echo(f"  Argumentos: {_json(detail['arguments'])}\n  Resultado: {result}", dim=True)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _echo(text: str, *, fg: str | None = None, dim: bool | None = None) -> None:
    click.secho(_CONTROL.sub(" ", text), fg=fg, dim=dim)
