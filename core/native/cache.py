"""Keeps compiled kernels as object files, which spares later launches the import of numba."""

import hashlib
import time
from contextlib import suppress
from pathlib import Path

from core.basics.storage import cache_folder, write_atomically

CHECKSUM_BYTES = hashlib.sha256().digest_size
KEPT_SECONDS = 30 * 24 * 3600


def read(key: str) -> bytes | None:
    """The machine code, unless it is absent or damaged."""
    try:
        stored = _path(key).read_bytes()
    except OSError:
        return None
    with suppress(OSError):
        _path(key).touch()
    checksum, code = stored[:CHECKSUM_BYTES], stored[CHECKSUM_BYTES:]
    return code if hashlib.sha256(code).digest() == checksum else None


def write(key: str, code: bytes) -> None:
    with suppress(OSError):  # An unwritable cache costs only time.
        _path(key).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(_path(key), hashlib.sha256(code).digest() + code)
        _remove_unused()


def _path(key: str) -> Path:
    return cache_folder() / "kernels" / f"{key}.o"


def _remove_unused() -> None:
    for folder in cache_folder().glob("kernels*/"):
        for path in folder.glob("*.o"):
            if path.stat().st_mtime < time.time() - KEPT_SECONDS:
                path.unlink()
        if not any(folder.iterdir()):
            folder.rmdir()
