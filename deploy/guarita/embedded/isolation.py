"""What both servers run with: an unprivileged account, a private folder and a loopback port."""

import os
import pwd
import socket
import stat
from pathlib import Path
from typing import Any

from guarita.data_dir import DataDir, write_private
from shared.errors import SetupError

LOOPBACK = "127.0.0.1"


def _account() -> pwd.struct_passwd | None:
    """Whom to run as when we are root, which PostgreSQL refuses to be."""
    return pwd.getpwnam("nobody") if os.geteuid() == 0 else None


def popen_options() -> dict[str, Any]:
    # Our environment holds secrets, and PG* variables that would steer the server.
    options: dict[str, Any] = {"cwd": "/", "env": {"PATH": os.defpath, "LC_ALL": "C"}}
    account = _account()
    if account:
        options |= {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
    return options


def server_folder(data_dir: DataDir, name: str) -> Path:
    if _account():
        folders = [data_dir.path.resolve(), *data_dir.path.resolve().parents]
        closed = [folder for folder in folders if not folder.stat().st_mode & stat.S_IXOTH]
        if closed:
            raise SetupError(
                f"Cannot use {data_dir.path} as the data folder: the servers run as `nobody`, who "
                f"cannot enter {closed[-1]}. "
                "Choose another with --data-dir, such as /var/lib/guarita."
            )
    folder = data_dir.path / name
    folder.mkdir(mode=0o700, exist_ok=True)
    return _chown_to_servers(folder)


def server_file(path: Path, text: str) -> Path:
    write_private(path, text)
    return _chown_to_servers(path)


def keep_port(data_dir: DataDir, name: str) -> int:
    """The port used last time if it is free, so that saved addresses go on working."""
    try:
        probe = socket.create_server((LOOPBACK, data_dir.remembered(name) or 0))
    except OSError:
        probe = socket.create_server((LOOPBACK, 0))
    with probe:
        port: int = probe.getsockname()[1]
    data_dir.remember(name, port)
    return port


def _chown_to_servers(path: Path) -> Path:
    account = _account()
    if account:
        os.chown(path, account.pw_uid, account.pw_gid, follow_symlinks=False)
    return path
