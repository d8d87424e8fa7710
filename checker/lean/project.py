"""Write the Lake project: the library, and each certificate's data and theorems."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from checker.claims.verification import proved
from checker.errors import InputError, located
from checker.files import File, Output
from checker.lean.data import data_file
from checker.lean.rounding import corollary
from checker.lean.subject import read_subject
from checker.lean.theorems import Theorem, theorems_file, theorems_of
from checker.verifier import Rejected

SOURCES = Path(__file__).with_name("sources")
KIND = "Lean file"
MAX_NAME = 60


@dataclass(frozen=True)
class Exported:
    certificate: Path
    name: str  # of its two modules, and of their namespaces
    data: str
    theorems: list[Theorem]

    @property
    def file(self) -> str:
        return f"Theorems/{self.name}.lean"


def write_project(
    certificates: Sequence[File], folder: File, force: bool = False
) -> list[Exported]:
    """Nothing is written unless every certificate is valid and supported."""
    paths, folder = list(dict.fromkeys(map(Path, certificates))), Path(folder)
    exports = [_export(*pair) for pair in zip(paths, _names(paths), strict=True)]
    library = filter(Path.is_file, sorted(SOURCES.rglob("*")))
    files = {folder / path.relative_to(SOURCES): path.read_bytes() for path in library}
    for export in exports:
        theorems = theorems_file(export.name, export.certificate.name, export.theorems)
        files[folder / export.file] = theorems.encode()
        files[folder / "Certificates" / f"{export.name}.lean"] = export.data.encode()
    files[folder / "Check.lean"] = _check_file(exports).encode()

    for path, content in files.items():
        Output(path, KIND, force).check(content)
    # Check.lean imports this run's theorems alone, so an edited file that stays is not built.
    for part in ("Certificates", "Theorems", "Corecheck"):
        for stale in set((folder / part).glob("*.lean")) - set(files):
            with suppress(InputError):
                Output(stale, KIND).check()
                stale.unlink()
    for path, content in files.items():
        Output(path, KIND, force).write(content)
    return exports


def _export(path: Path, name: str) -> Exported:
    verdict = proved(path, called=path)
    with located(path):
        try:
            subject = read_subject(verdict)
            rational = corollary(subject)
            data = data_file(name, subject, rational.rounded)
        except Rejected as error:
            raise InputError(f"its numbers are past the limits of the export: {error}") from None
    return Exported(path, name, data, theorems_of(subject, rational))


def _names(paths: Iterable[Path]) -> list[str]:
    """metric-18.json gives Metric18. The names differ even where files ignore case."""
    names: dict[str, str] = {}
    for path in paths:
        stem = "".join(map(str.capitalize, re.findall("[A-Za-z0-9]+", path.stem)))[:MAX_NAME]
        name = stem = stem if stem[:1].isalpha() else f"Claim{stem}"
        copy = 1
        while name.lower() in names:
            copy += 1
            name = f"{stem}_{copy}"
        names[name.lower()] = name
    return list(names.values())


def _check_file(exports: list[Exported]) -> str:
    imports = ["Corecheck.Audit", "Corecheck.Loss", *(f"Theorems.{x.name}" for x in exports)]
    theorems = [f"Theorems.{x.name}.{theorem.name}" for x in exports for theorem in x.theorems]
    checks = [f"#audit {name}" for name in ("Corecheck.euclidean_iff", *theorems)]
    return "\n".join([*(f"import {module}" for module in imports), "", *checks, ""])
