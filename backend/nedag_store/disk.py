"""Room on the disk of an SQLite database. Even a deletion must write, so some is kept for it."""

import errno
import os
import shutil
from contextlib import suppress
from pathlib import Path

from nedag_store.config import MB

RESERVE_BYTES = 8 * MB
_LEFT_FREE = MB // 4


class Disk:
    def __init__(self, database: Path) -> None:
        self._reserve = database.with_suffix(".reserve")

    def free(self) -> int:
        folder = self._reserve.parent
        return shutil.disk_usage(folder).free if folder.is_dir() else 0

    def ensure_room(self, size: int) -> None:
        """Bytes go to the log and then to the database. A log that cannot be emptied jams it."""
        if self.free() < 2 * size:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def release(self) -> None:
        with suppress(OSError):
            self._reserve.unlink()

    def reserve(self) -> None:
        """As much as fits. The bytes are random, since a file system may compress zeros."""
        with suppress(OSError), self._reserve.open("ab") as file:
            file.write(
                os.urandom(max(0, min(RESERVE_BYTES - file.tell(), self.free() - _LEFT_FREE)))
            )
