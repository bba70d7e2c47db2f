"""Runs `guarita` in a new process that has its imports done: they take most of a command's time."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

_STREAMS = ("stdin", "stdout", "stderr")

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(
    [
        "guarita.cli",
        "guarita.web",
        "guarita.stack",
        "mcp_server.transports.stdio",
        "channel_bridge.cli.chat",
    ]
)


def run_forked(arguments, *, env, cwd, stdin, timeout):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in _STREAMS]
        for path, text in zip(paths, (stdin, "", ""), strict=True):
            path.write_text(text)
        process = _context.Process(target=_main, args=(arguments, env, cwd, paths))
        process.start()
        process.join(timeout)
        if process.is_alive():
            process.kill()
            raise subprocess.TimeoutExpired(arguments, timeout)
        outputs = (path.read_text() for path in paths[1:])
        return subprocess.CompletedProcess(arguments, process.exitcode, *outputs)


def _main(arguments, env, cwd, paths):
    from guarita.cli import main

    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    for number, path in enumerate(paths):
        os.dup2(os.open(path, os.O_WRONLY if number else os.O_RDONLY), number)
    sys.stdin = open(0)  # noqa: SIM115
    sys.argv = ["guarita", *arguments]
    main(prog_name="guarita")
