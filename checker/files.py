"""Reading text, and writing files whole or not at all."""

import os
from pathlib import Path

from checker.errors import InputError

MAX_FILE_BYTES = 500_000_000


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


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, so that a failed run leaves what was there."""
    target = path.resolve()
    draft = target.parent / f".{target.name}.{os.getpid()}.draft"
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"{path}: cannot write here: it is not a regular file")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot write here: {error.strerror}") from None


def keep_inputs(outputs: list[Path | None], inputs: list[Path | None]) -> None:
    """Refuse, before any work, to write over a file that is read or written by the same run."""
    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise InputError(f"{path}: this run already uses that file; choose another name")
        taken.add(path.resolve())
