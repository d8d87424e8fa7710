"""Reading text, and the one rule for writing: no output destroys anyone's work."""

import errno
import hashlib
import os
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from checker.errors import InputError

File: TypeAlias = str | os.PathLike[str]

MAX_FILE_BYTES = 500_000_000

# A CSV file has no room for a mark, and a mark would outlast an edit. So the checksum of each
# output is added to a hidden file in its folder.
CHECKSUMS = ".corecheck-outputs"

# These are the machine's failures. Any other error in writing is mended by another path.
DISK_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


def read_text(path: Path, max_bytes: int = MAX_FILE_BYTES) -> str:
    """The text of a UTF-8 file, without its byte-order mark."""
    try:
        if path.stat().st_size > max_bytes:
            raise InputError(f"{path}: the file is larger than the limit of {max_bytes:,} bytes")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: the file is not UTF-8 text; save it as UTF-8") from None


@dataclass(frozen=True)
class Output:
    """A file that a run writes. `kind` is a noun, such as "report" or "labels file"."""

    path: Path
    kind: str
    force: bool = False
    recognise: Callable[[bytes], bool] | None = None  # for a kind that needs no list of checksums

    def check(self, content: bytes | None = None) -> None:
        """The rule: a file is replaced only if it is an earlier output of this kind, unedited.

        An empty file, or one that already holds `content`, has nothing to lose. `force` replaces
        a file whatever it holds, but never a read-only one.
        """
        path = self.path
        with _writing(path):
            folder = next((x for x in _real(path).parents if x.exists()), path)
            tempfile.TemporaryFile(dir=folder).close()
            try:
                status = path.stat()
            except FileNotFoundError:
                return
            if not path.is_file():
                raise InputError(f"{path}: cannot write here: it is not a regular file")
            if not (status.st_mode & 0o222 and os.access(path, os.W_OK)):
                raise InputError(f"{path}: this file is read-only; choose another name")
            if self.force or not status.st_size:
                return
            old = path.read_bytes() if status.st_size <= MAX_FILE_BYTES else None
            if old is None or not (old == content or self.is_own(old)):
                raise InputError(
                    f"{path}: this file would be lost: it is no {self.kind} that corecheck wrote "
                    "here, or it was edited since; choose another name, or give --force"
                )

    def write(self, content: str | bytes) -> None:
        """Check again, since the work may have taken long, and then write whole or not at all."""
        data = content.encode() if isinstance(content, str) else content
        self.check(data)
        with _writing(self.path):
            _real(self.path).parent.mkdir(parents=True, exist_ok=True)
            self.remember(data)
            _write_whole(self.path, data)

    def reason_to_keep(self, stopped: bool) -> str | None:
        """What a stopped run found may be less than an earlier run did, so it replaces nothing."""
        if stopped and not self.force and self.path.exists() and self.path.stat().st_size:
            return f"{self.path} was kept, since this run was stopped early; --force replaces it"
        return None

    def is_own(self, content: bytes) -> bool:
        if self.recognise:
            return self.recognise(content)
        checksums = _real(self.path).with_name(CHECKSUMS)
        return checksums.is_file() and self._checksum(content) in checksums.read_bytes()

    def remember(self, content: bytes) -> None:
        # Appending lets several runs share a folder. If the list is another user's, the output is
        # still written, and will need --force to be replaced.
        if not (self.recognise or self.is_own(content)):
            checksums = _real(self.path).with_name(CHECKSUMS)
            with suppress(PermissionError), checksums.open("ab") as file:
                file.write(self._checksum(content))

    def _checksum(self, content: bytes) -> bytes:
        return f"{hashlib.sha256(content).hexdigest()} {self.kind}\n".encode()


def output_at(path: File | None, kind: str, force: bool) -> Output | None:
    """The output, if a path was given for it."""
    return None if path is None else Output(Path(path), kind, force)


def check_outputs(outputs: Iterable[Output | None], inputs: Iterable[object] = ()) -> None:
    """Before any work, apply the rule, and refuse a file that the run reads or writes twice.

    Inputs that are no paths, such as arrays, are passed over.
    """
    taken = {_real(Path(x)) for x in inputs if isinstance(x, str | os.PathLike)}
    for output in filter(None, outputs):
        if _real(output.path) in taken:
            raise InputError(f"{output.path}: this run already uses that file; choose another name")
        taken.add(_real(output.path))
        output.check()


def _write_whole(path: Path, content: bytes) -> None:
    """Replace `path` in one step, so that a failed run leaves what was there."""
    target = _real(path)
    draft = target.with_name(f".corecheck-{secrets.token_hex(8)}.draft")
    try:
        with draft.open("xb") as file:
            if target.exists():
                _copy_permissions(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _copy_permissions(old: Path, new: Path) -> None:
    if os.name == "posix":
        with suppress(OSError):  # only root may give a file away, but a member may set its group
            os.chown(new, -1, old.stat().st_gid)
            os.chown(new, old.stat().st_uid, -1)
    shutil.copymode(old, new)


def _real(path: Path) -> Path:
    """A link is followed, not replaced. Unlike `Path.resolve`, this never raises on a loop."""
    return Path(os.path.realpath(path))


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in DISK_FAILURES:
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise InputError(f"{path}: cannot write here: {error.strerror}") from None
