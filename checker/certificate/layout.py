"""A certificate as text that can be read and diffed: one case, distance or statement a line."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from checker.errors import InputError
from checker.files import File, Output
from checker.verifier.verdict import FORMAT

WIDTH = 100
LEAF_KEYS = ("case", "coalition", "gains")
ONE_LINE_KEYS = ("assume", "means", "counterexample")


class Weaker(InputError):
    """The file holds a certificate for the same question that proves more, and is kept."""


class Certificate(dict[str, Any]):
    """The JSON document."""

    def text(self) -> str:
        return _laid_out(self, "") + "\n"

    def write(self, path: File, force: bool = False) -> None:
        """Replaces only an earlier certificate that is no stronger, unless `force` is given."""
        CertificateFile(Path(path), force=force).write(self.text())


@dataclass(frozen=True)
class CertificateFile(Output):
    """Certificates are passed around, so one is known by its content, wherever it was written."""

    kind: str = "certificate"

    def is_own(self, content: bytes) -> bool:
        try:
            document = Certificate(json.loads(content))
            laid_out = document.text().encode() == content.replace(b"\r\n", b"\n")
        except (ValueError, TypeError, RecursionError):
            return False
        return laid_out and document.get("format") == FORMAT

    def remember(self, content: bytes) -> None:
        pass


def require_certificate_path(path: Path | None) -> None:
    if path:
        CertificateFile(path).check()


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
