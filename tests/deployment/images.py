"""A Dockerfile's steps, replayed in a folder that stands for the image's root."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

IS_ROOT = os.geteuid() == 0

_OWN_PATHS = re.compile(r"(?<![\w./])/(?=(opt|src|data|etc/caddy)\b)")


@dataclass
class Image:
    root: Path
    env: dict
    """PATH starts with the programs that stand for the base image's."""
    workdir: str = "/"
    user: int | None = None
    entrypoint: list = field(default_factory=list)
    cmd: list = field(default_factory=list)

    def inside(self, text):
        return _OWN_PATHS.sub(f"{self.root}/", text)

    def at(self, path):
        return self.root / os.path.join(self.workdir, path).lstrip("/")  # noqa: PTH118


def replay(dockerfile, context, root, *, path, args=None):
    image = None
    stage = None
    args = dict(args or {})
    for word, rest in _instructions(dockerfile):
        match word:
            case "FROM":
                if image:
                    root.rename(root.with_suffix(f".{stage}"))
                root.mkdir()
                image = Image(root, {"PATH": path})
                stage = rest.partition(" AS ")[2]
            case "ARG":
                args.setdefault(*rest.split("="))
            case "COPY":
                _copy(image, context, *rest.split())
            case "RUN":
                _run(image, rest, args)
            case _:
                _declare(image, word, rest)
    return image


def _instructions(dockerfile):
    lines = dockerfile.read_text().replace("\\\n", " ").splitlines()
    return [line.split(maxsplit=1) for line in lines if line and not line.startswith("#")]


def _declare(image, word, rest):
    match word:
        case "WORKDIR":
            image.workdir = rest
            image.at(".").mkdir(exist_ok=True)
        case "ENV":
            pairs = image.inside(rest).replace("$PATH", image.env["PATH"]).split()
            image.env |= dict(pair.split("=") for pair in pairs)
        case "USER":
            image.user = int(rest.partition(":")[0])
        case "ENTRYPOINT" | "CMD":
            setattr(image, word.lower(), json.loads(rest))
        case _:
            assert word == "EXPOSE", f"{word} is not replayed"


def _copy(image, context, *words):
    *sources, target = words
    if sources[0].startswith("--from="):
        context = image.root.with_suffix(f".{sources.pop(0).partition('=')[2]}")
    for name in sources:
        source = context / name.lstrip("/")
        assert not _is_ignored(context, name), f".dockerignore keeps {name} out"
        destination = image.at(target) / source.name if target.endswith("/") else image.at(target)
        destination.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir():
            shutil.copytree(source, destination, symlinks=True)
        else:
            shutil.copy(source, destination)


def _is_ignored(context, name):
    """Ours ignores everything, then lists exceptions."""
    rules = context / ".dockerignore"
    return rules.exists() and f"!{name}" not in rules.read_text().splitlines()


def _run(image, command, args):
    # This would change the machine. conda-forge's client stands in for Debian's.
    if command.startswith("apt-get"):
        return
    command = re.sub(r"^--mount=\S+", "", command)
    if not IS_ROOT:
        command = re.sub(r"&& chown .*", "", command)
    env = os.environ | image.env | args | {"PIP_QUIET": "2"}
    subprocess.run(["sh", "-c", image.inside(command)], cwd=image.at("."), env=env, check=True)
