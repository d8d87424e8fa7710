"""Check a whole certificate, with the part of the verifier that each section needs."""

from dataclasses import dataclass
from pathlib import Path

from .base.claim import Claim, read_claim
from .base.document import (
    Record,
    Rejected,
    Unreadable,
    free_text,
    inside,
    integer,
    mapping,
    parse,
    record,
    require,
)
from .base.space import Space, read_space
from .maxloss.audits import check_audit
from .maxloss.value import check_value
from .replay.steps import Replay, check_replay
from .statement import statement

FORMAT = "corecheck-certificate"
VERSION = 1
MAX_BYTES = 500_000_000


@dataclass(frozen=True, repr=False)
class Verdict:
    """What a valid certificate proves. Nothing else in the verifier makes one."""

    certificate: Record
    space: Space
    claim: Claim
    statement: str
    replay: Replay | None
    repaired: list[str]  # the steps of the replay that are false as printed


def verify_file(path: Path) -> Verdict:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Unreadable(f"the file is larger than the limit of {MAX_BYTES:,} bytes")
        source = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise Unreadable(error.strerror) from None
    except UnicodeDecodeError:
        raise Unreadable("the file is not UTF-8 text") from None
    return verify_text(source)


def verify_text(source: str) -> Verdict:
    """Raises `Rejected`, unless the text is a certificate that proves its claim."""
    try:
        return _check(parse(source))
    except RecursionError:
        raise Rejected("the certificate is nested too deeply") from None


def _check(document: object) -> Verdict:
    header = mapping(document, "the certificate")
    require(header.get("format") == FORMAT, f"'format' must be {FORMAT!r}")
    require(integer(header.get("version"), "'version'") == VERSION, f"'version' must be {VERSION}")
    optional = ("free_text", "twins", "lower", "upper", "replay")
    certificate = record(
        header, "the certificate", ("format", "version", "instance", "claim"), optional
    )
    free_text(certificate.get("free_text", {}))
    with inside("instance"):
        space = read_space(certificate["instance"])
    claim = read_claim(space, certificate)
    (check_value if claim.notion == "value" else check_audit)(space, claim, certificate)
    replay, repaired = None, list[str]()
    if "replay" in certificate:
        with inside("replay"):
            replay, repaired = check_replay(space, claim, certificate["replay"])
    return Verdict(certificate, space, claim, statement(space, claim), replay, repaired)
