"""Flags and output that several sub-commands share."""

import argparse
import json
import sys
from collections.abc import Mapping

from checker.errors import InputError


def add_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        dest="settings",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="give q, or a named constant of the instance, this value",
    )


def settings(arguments: argparse.Namespace) -> dict[str, str]:
    found: dict[str, str] = {}
    for setting in arguments.settings:
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not (name and equals and value):
            raise InputError(f"--set takes NAME=VALUE, not '{setting}'")
        if found.setdefault(name, value) != value:
            raise InputError(f"--set gives {name} two values")
    return found


def add_time_limit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--time-limit",
        type=float,
        metavar="SECONDS",
        help="stop then, with the best that is proved so far",
    )


def add_force(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--force", action="store_true", help="replace an output file, whatever it holds"
    )


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def complain(message: str) -> None:
    print(f"corecheck: {message}", file=sys.stderr)


def answer(arguments: argparse.Namespace, document: Mapping[str, object], text: str) -> None:
    """Print the result, as JSON if that was asked for."""
    print(json.dumps(document) if arguments.json else text)
