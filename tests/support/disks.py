"""A small disk of a test's own, to fill."""

import errno
import subprocess
from contextlib import contextmanager

import pytest


@contextmanager
def small_disk(path, *, mebibytes):
    path.mkdir()
    command = ["mount", "-t", "tmpfs", "-o", f"size={mebibytes}m,mode=755", "tmpfs", path]
    if subprocess.run(command, capture_output=True).returncode:
        pytest.skip("Mounting a tmpfs needs root on Linux.")
    try:
        yield path
    finally:
        subprocess.run(["umount", "--lazy", path], check=True)


@contextmanager
def filled(disk):
    assert disk.is_mount()
    filler = disk / "filler"
    try:
        with filler.open("wb", buffering=0) as file, pytest.raises(OSError) as raised:  # noqa: PT011, PT012
            while True:
                file.write(bytes(2**20))
        assert raised.value.errno == errno.ENOSPC
        yield
    finally:
        filler.unlink()
