"""Choose the sub-command, and turn its errors into exit codes."""

import argparse
import io
import json
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from checker.cli.common import complain
from checker.errors import InputError, Refuted

# Each is a module here with `add_arguments(parser)` and `run(arguments) -> exit code`.
# Only the chosen one is imported, which keeps `--help` instant.
COMMANDS = {
    "certify": "derive, verify and write the certificates of claims",
    "verify": "check certificates, and print what each proves",
    "explain": "name the case and the coalition that blocks a clustering",
    "report": "write a certificate as an HTML page or a LaTeX fragment",
    "value": "find the core value of an instance",
    "audit": "find how unfair a clustering is, and to whom",
    "metric": "count violations of the triangle inequality",
    "cluster": "run clustering methods, and audit their results",
    "search": "look for an instance with a high core value",
}

EXTRA_OF_MODULE = {
    "distributed": "dask",
    "jinja2": "report",
    "kmedoids": "cluster",
    "matplotlib": "plot",
    "networkx": "plot",
    "pandas": "cluster",
    "sklearn": "cluster",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a terminal that lacks α or ≥
    try:
        arguments = _parser(words[0] if words else "").parse_args(words)
        code: int = arguments.run(arguments)
        sys.stdout.flush()
        return code
    except Refuted as error:
        return _fail(1, str(error), words)
    except InputError as error:
        return _fail(2, str(error), words)
    except ModuleNotFoundError as error:
        extra = EXTRA_OF_MODULE.get((error.name or "").partition(".")[0])
        if extra is None:
            raise
        advice = f'install corecheck[{extra}]: in a clone, pip install ".[{extra}]"'
        return _fail(2, f"this needs {error.name}; {advice}", words)
    except KeyboardInterrupt:
        return _fail(130, "interrupted", words)
    except BrokenPipeError:
        # Python flushes again at exit, which would complain a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        return _fail(4, f"{error.filename}: {error.strerror}", words)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="corecheck",
        description="Exact, certified core stability for max-loss clustering.",
        epilog="Exit codes: 0 answered, 1 claim not proved, 2 bad input, 3 out of time.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name == chosen:
            module = import_module(f"checker.cli.{name}")
            module.add_arguments(command)
            command.add_argument("--json", action="store_true", help="print one JSON object")
            command.set_defaults(run=module.run)
    return parser


def _fail(code: int, message: str, words: list[str]) -> int:
    complain(message)
    if "--json" in words:
        print(json.dumps({"status": "error", "error": message}))
    return code
