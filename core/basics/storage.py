"""Where files live, and how they are written safely."""

import errno
import io
import os
import shutil
import stat
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import platformdirs

from core.basics import unfinished
from core.basics.problems import InputError, OptionError

# What editors and spreadsheets save. Offered every encoding, short files are guessed wrongly.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "cp932"]
RESOURCES = Path(__file__).parents[2] / "resources"
STDOUT, STDERR = 1, 2
STANDARD_INPUT = "Standard input"
DESCRIPTOR_FOLDERS = (Path("/dev/fd"), Path("/proc/self/fd"))


def cache_folder() -> Path:
    return _folder("BANDITSCOPE_CACHE", platformdirs.user_cache_path("banditscope", False))


def state_folder() -> Path:
    """Preferences, the log and unsaved work."""
    return _folder("BANDITSCOPE_STATE", platformdirs.user_state_path("banditscope", False))


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default)


def stamp(path: Path | None) -> tuple[int, ...] | None:
    """What changes whenever the file does, even if a copy keeps its size and its date."""
    if not path:
        return None
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def size_of(path: Path | None) -> int:
    """In bytes, or 0 if there is no such file."""
    return path.stat().st_size if path and os.path.isfile(path) else 0


def read_bytes(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > most_bytes
            content = b"" if too_large else file.read(most_bytes + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if too_large or len(content) > most_bytes:
        raise _too_large(path.name, most_bytes)
    return content


def check_real_file(path: Path) -> None:
    """An experiment reads its data each time it opens, which a pipe or a device does not allow."""
    is_descriptor = path.parent in DESCRIPTOR_FOLDERS or path == Path("/dev/stdin")
    is_special = os.path.exists(path) and not (path.is_file() or path.is_dir())
    if is_descriptor or is_special:
        raise InputError(
            f"{path} is a pipe or a device, and an experiment needs a real file to read again. "
            "Save the data in one"
        )


def read_text(path: Path, most_bytes: int) -> str:
    """For TOML and Python files, which are UTF-8 by definition."""
    return _utf8(read_bytes(path, most_bytes), path.name)


def read_standard_input(most_bytes: int) -> str:
    content = sys.stdin.buffer.read(most_bytes + 1) if sys.stdin else b""  # It may be closed.
    if len(content) > most_bytes:
        raise _too_large(STANDARD_INPUT, most_bytes)
    if not content:
        raise InputError(f"{STANDARD_INPUT} is empty")
    return _utf8(content, STANDARD_INPUT)


def portable_encoding(encoding: str) -> str:
    """UTF-8 reads ASCII alike, and still reads the file once an accent is added."""
    return "utf-8" if encoding == "ascii" else encoding


def _too_large(name: str, most_bytes: int) -> InputError:
    return InputError(f"{name} is larger than the limit of {most_bytes // 2**20} MB")


def _utf8(content: bytes, name: str) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{name} is not UTF-8 text. Save it again as UTF-8") from None


@contextmanager
def decoding(content: bytes, name: str, encoding: str | None) -> Iterator[io.TextIOWrapper]:
    """A spreadsheet's text, as a stream. Its encoding is detected, unless one is given."""
    if encoding is None:
        import chardet

        encoding = chardet.detect(
            content,
            include_encodings=ENCODINGS,
            max_bytes=len(content) + 1,
            compat_names=False,
            prefer_superset=False,
            no_match_encoding=None,
        )["encoding"]
    if encoding is None:
        raise InputError(
            f"{name} is not text in a usual encoding. Save it as CSV, or give its encoding"
        )
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding, newline="")
    except (LookupError, ValueError):
        raise OptionError(
            "encoding", f'"{encoding}" is not an encoding, such as utf-8 or cp1252'
        ) from None
    try:
        yield text
    except UnicodeError:
        raise OptionError("encoding", f"{name} is not {encoding} text. Give its encoding") from None


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """Whatever happens on the way, `path` holds either its old content or all of the new.

    A stream, such as a pipe or standard output, is written to as it is and never replaced.
    """
    try:
        with _stream(path) if is_stream(path) else _replacement(path) as file:
            yield file
    except OSError as error:  # It would name the draft, or nothing.
        raise OSError(error.errno, error.strerror, str(path)) from error


def _stream(path: Path) -> BinaryIO:
    descriptor = _descriptor_of(path)
    # Opening it afresh would lose the shell's place in a file that output is redirected to.
    return path.open("wb") if descriptor is None else open(os.dup(descriptor), "wb")


@contextmanager
def _replacement(path: Path) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(path))
    if _is_read_only(target):  # Replacing a file needs only its folder's permission.
        raise PermissionError(errno.EACCES, "the file is read-only", str(path))
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    unfinished.FILES.add(draft)
    try:
        with draft.open("xb") as file:
            yield file
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        if draft.exists():
            draft.unlink()
        unfinished.FILES.discard(draft)


def write_atomically(path: Path, content: bytes) -> None:
    with atomic_file(path) as file:
        file.write(content)


def check_writable(outputs: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    """Refuse, before any work is done, outputs that would fail or would destroy something."""
    taken = {_identity(path) for path in inputs} | _redirected_input()
    for path in filter(None, outputs):
        if obstacle := _obstacle(path):
            raise InputError(f"Cannot write {path}: {obstacle}")
        if _identity(path) in taken:
            raise InputError(f"Cannot write {path}: Banditscope already reads or writes that file")
        if not is_stream(path):  # A stream can take one output after another.
            taken.add(_identity(path))


def _redirected_input() -> set[tuple[int, int]]:
    """The identity of the file that standard input comes from, if it comes from one."""
    with suppress(OSError, ValueError):  # It may be closed.
        if sys.stdin and stat.S_ISREG((status := os.fstat(sys.stdin.fileno())).st_mode):
            return {(status.st_dev, status.st_ino)}
    return set()


def _obstacle(path: Path) -> str | None:
    if str(path) == "-":
        return "an output needs a file's name, such as /dev/stdout for standard output"
    if os.path.isdir(path):
        return "it is a folder"
    if is_stream(path):
        return None
    target = Path(os.path.realpath(path))
    if not os.path.isdir(target.parent):
        return "its folder does not exist"
    if _is_read_only(target):
        return "the file is read-only"
    if _is_read_only(target.parent):
        return "its folder is read-only"
    return None


def _identity(path: Path) -> tuple[int, int] | str:
    """The same for every name of one file, links included."""
    if not os.path.exists(path):
        return os.path.realpath(path)
    status = path.stat()
    return status.st_dev, status.st_ino


def _is_read_only(path: Path) -> bool:
    return os.path.exists(path) and not os.access(path, os.W_OK)


def is_stream(path: Path) -> bool:
    return os.path.exists(path) and (not path.is_file() or _descriptor_of(path) is not None)


def _descriptor_of(path: Path) -> int | None:
    """The descriptor by which this process was handed the file, as /dev/stdout is by 1."""
    if path.parent in DESCRIPTOR_FOLDERS and path.name.isdecimal():
        return int(path.name)
    for descriptor in (STDOUT, STDERR):
        with suppress(OSError):  # It may be closed.
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None
