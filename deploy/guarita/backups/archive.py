"""The backup file: a zip of a manifest, `pg_dump`'s output and the packs' files."""

import hmac
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import ValidationError

from shared.errors import SetupError
from shared.models import WireModel

PIPE = Path("-")
MANIFEST = "manifest.json"
DUMP = "database.dump"

_FILES = "files/"


class Manifest(WireModel):
    made_at: datetime
    guarita_version: str
    schema_version: int
    postgres_major: int
    had_workers: bool
    key_check: str
    secret_key: str | None
    is_demo: bool = False
    """Only the demo had run on this database, so the demo may run on it again."""


def key_check(secret_key: str) -> str:
    """Tells a wrong key before anything is restored."""
    return hmac.new(secret_key.encode(), b"guarita backup", "sha256").hexdigest()


@contextmanager
def writing(path: Path) -> Iterator[ZipFile]:
    """Mode 0600, and in place only once it is whole, so a failure keeps the previous backup."""
    try:
        if path == PIPE:
            with ZipFile(sys.stdout.buffer, "w") as archive:
                yield archive
            return
        with tempfile.TemporaryDirectory(prefix=".guarita-", dir=path.parent) as folder:
            draft = Path(folder, "backup")
            draft.touch(0o600)
            with ZipFile(draft, "w") as archive:
                yield archive
            draft.replace(path)
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror}.") from error


@contextmanager
def reading(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Every checksum is verified first."""
    with ExitStack() as stack:
        enter = stack.enter_context
        try:
            source = enter(_spooled_stdin()) if path == PIPE else path
            archive = enter(ZipFile(source))
            if archive.testzip() or DUMP not in archive.namelist():
                raise BadZipFile
            manifest = Manifest.model_validate_json(archive.read(MANIFEST))
        except OSError as error:
            raise SetupError(f"Cannot read {path}: {error.strerror}.") from error
        except (BadZipFile, EOFError, KeyError, ValidationError, zlib.error) as error:
            raise SetupError(f"{path} is damaged, or was not made by `guarita backup`.") from error
        yield archive, manifest


@contextmanager
def _spooled_stdin() -> Iterator[IO[bytes]]:
    """A zip is read from its end."""
    with tempfile.TemporaryFile() as file:
        shutil.copyfileobj(sys.stdin.buffer, file)
        yield file


def add_pack_files(archive: ZipFile, data_dir: Path, packs: set[str]) -> None:
    """A pack keeps its files, such as Protheus indexes, in a folder of its name."""
    for pack in sorted(packs):
        for file in filter(Path.is_file, (data_dir / pack).rglob("*")):
            archive.write(file, f"{_FILES}{file.relative_to(data_dir)}", ZIP_DEFLATED)


def extract_pack_files(archive: ZipFile, data_dir: Path) -> None:
    with tempfile.TemporaryDirectory(dir=data_dir) as folder:
        archive.extractall(folder, [name for name in archive.namelist() if name.startswith(_FILES)])
        extracted = Path(folder, _FILES)
        files = [path for path in extracted.glob("*/**/*") if path.is_file()]
        for file in files:
            target = data_dir / file.relative_to(extracted)
            target.parent.mkdir(parents=True, exist_ok=True)
            file.replace(target)
