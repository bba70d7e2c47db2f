"""Whether the data folder's disk has room."""

import shutil

import structlog

from shared.process.settings import Settings

log = structlog.get_logger()


class Disk:
    """Logs when it fills, and when it has room again."""

    def __init__(self, settings: Settings) -> None:
        self._path = settings.guarita_data_dir
        self._min_free_bytes = settings.min_free_disk_bytes
        self._was_full = False

    def is_full(self) -> bool:
        try:
            free_bytes = shutil.disk_usage(self._path).free
        except OSError:
            # A runtime with stores of its own needs no data folder.
            return False
        is_full = free_bytes < self._min_free_bytes
        if is_full and not self._was_full:
            advice = "Make room on this disk. Guarita then recovers by itself."
            log.error("disk_full", path=str(self._path), free_bytes=free_bytes, advice=advice)
        elif self._was_full and not is_full:
            log.info("disk_has_room", path=str(self._path), free_bytes=free_bytes)
        self._was_full = is_full
        return is_full
