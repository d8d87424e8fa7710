"""The ways in which a job ends without an answer."""

from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral


class InputError(ValueError):
    """The input cannot be read, is ambiguous, or is past a stated limit. Exit code 2."""


class OutOfTime(Exception):
    """The time limit has passed. A caller sees this only if nothing is proved yet. Exit code 3."""


class Refuted(Exception):
    """A claim, or a step of its proof, is false. Exit code 1."""

    def __init__(self, step: str, reason: str, counterexample: str | None = None) -> None:
        super().__init__(step, reason, counterexample)
        self.step = step
        self.reason = reason
        self.counterexample = counterexample

    def to_json(self) -> dict[str, object]:
        return {"step": self.step, "reason": self.reason, "counterexample": self.counterexample}

    def __str__(self) -> str:
        example = f"\n  counterexample: {self.counterexample}" if self.counterexample else ""
        return f"step '{self.step}' fails: {self.reason}{example}"


def require_whole(flag: str, value: object, least: int, most: int) -> None:
    """None passes, since it stands for the default."""
    if value is not None and not (isinstance(value, Integral) and least <= int(value) <= most):
        raise InputError(f"{flag} must be a whole number from {least:,} to {most:,}, not {value!r}")


@contextmanager
def located(place: object) -> Iterator[None]:
    """Prefix any input error raised inside with the file, key or cell that caused it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


@contextmanager
def keeping(result: object) -> Iterator[None]:
    """While a result is written to files: any error carries it along, as `error.result`."""
    try:
        yield
    except BaseException as error:
        vars(error)["result"] = result
        raise
