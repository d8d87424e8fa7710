"""The three files of a search: the instance, its certificate, and the journal that resumes it.

The journal is written first, and lists what the other two may hold. So a kill at any moment loses
nothing, and a file that the search did not write, or that was edited since, is never replaced.
"""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path

from checker.errors import InputError, located
from checker.files import read_text, write_whole
from checker.search.record import Record, certify

FORMAT = "corecheck-search-1"


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@dataclass
class Journal:
    instance_path: Path
    size: str  # what is searched for, in words
    record: Record | None = None
    done: dict[str, int] = field(default_factory=dict)  # finished jobs, for each seed and start
    written: list[str] = field(default_factory=list)  # digests

    @property
    def certificate_path(self) -> Path:
        return self.instance_path.with_suffix(".json")

    @property
    def path(self) -> Path:
        return self.instance_path.with_suffix(".search.json")

    def resume(self) -> None:
        """Take over from any earlier run. Its record is certified anew, and not believed."""
        if self.path.exists():
            source = read_text(self.path)
            try:
                saved = json.loads(source)
                if saved["format"] != FORMAT:
                    raise ValueError
                size, text = str(saved["size"]), str(saved["instance"])
                self.done = {run: max(0, int(jobs)) for run, jobs in saved["done"].items()}
                self.written = list(map(str, saved["written"]))
            except (ValueError, LookupError, TypeError, AttributeError):
                raise InputError(
                    f"{self.path}: this is not the journal of a search; choose another -o"
                ) from None
            if size != self.size:
                raise InputError(f"{self.path}: this is a search for {size}; choose another -o")
            with located(self.path):
                self.record = certify(text) if text else None
        self.save()

    def save(self) -> None:
        paths = self.instance_path, self.certificate_path
        held = [self._own_digest(path) for path in paths]
        texts = (self.record.text, self.record.certificate) if self.record else ()
        wanted = [digest(text.encode()) for text in texts]
        self.written = sorted({*filter(None, held), *wanted})
        document = {
            "format": FORMAT,
            "size": self.size,
            "done": self.done,
            "written": self.written,
            "instance": self.record.text if self.record else "",
        }
        write_whole(self.path, json.dumps(document, indent=1) + "\n")
        for path, text, old, new in zip(paths, texts, held, wanted, strict=False):
            if old != new:
                write_whole(path, text)

    def _own_digest(self, path: Path) -> str | None:
        if not path.exists():
            return None
        try:
            found = digest(path.read_bytes()) if path.is_file() else None
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        if found not in self.written:
            raise InputError(
                f"{path}: this search did not write that file, or it was edited since; choose "
                "another -o (with --from, to start from an instance)"
            )
        return found
