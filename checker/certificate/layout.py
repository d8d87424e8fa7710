"""A certificate as text that can be read and diffed: one case, distance or statement a line."""

import json
from os import PathLike
from pathlib import Path
from typing import Any

from checker.errors import InputError
from checker.files import read_text, write_whole

DATA_SUFFIXES = (".csv", ".tsv", ".txt", ".toml", ".npy", ".edgelist", ".edges")
WIDTH = 100
LEAF_KEYS = ("case", "coalition", "gains")
ONE_LINE_KEYS = ("assume", "means", "counterexample")


class Certificate(dict[str, Any]):
    """The JSON document."""

    def text(self) -> str:
        return _laid_out(self, "") + "\n"

    def write(self, path: str | PathLike[str]) -> None:
        write_whole(Path(path), self.text())


def require_certificate_path(path: Path | None) -> None:
    """Refuse, before any work, to replace a file of data, or a JSON document of another kind."""
    if path is None or not path.is_file() or not path.stat().st_size:
        return
    if path.suffix.lower() not in DATA_SUFFIXES:
        try:
            document = json.loads(read_text(path))
        except (ValueError, RecursionError):
            return  # a damaged certificate, perhaps
        if not document or (isinstance(document, dict) and "instance" in document):
            return
    raise InputError(f"{path}: this file is not a certificate and would be lost; move it first")


def _line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _laid_out(value: object, indent: str) -> str:
    inner = indent + " "
    if isinstance(value, dict) and tuple(value) != LEAF_KEYS:
        opener, closer = "{", "}"
        parts = [
            f"{_line(key)}: {_line(item) if key in ONE_LINE_KEYS else _laid_out(item, inner)}"
            for key, item in value.items()
        ]
    elif isinstance(value, list) and value and isinstance(value[0], list | dict):
        opener, closer = "[", "]"
        parts = [_laid_out(item, inner) for item in value]
    else:
        return _line(value)
    if sum(len(part) + 2 for part in parts) <= WIDTH and not any("\n" in part for part in parts):
        return opener + ", ".join(parts) + closer
    return f"{opener}\n{inner}" + f",\n{inner}".join(parts) + f"\n{indent}{closer}"
