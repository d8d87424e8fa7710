"""The `corecheck` process, which `python -m checker` starts too."""

import ctypes
import os
import sys

from checker.cli.main import main


def run() -> None:
    # OpenBLAS calls exit(1) when it has no memory, and 1 would say that a claim is false.
    _exit_with(4)
    try:
        code = main()
    except SystemExit as stop:  # --help
        code = int(stop.code or 0)
    _exit_with(code)
    sys.exit(code)


def _exit_with(code: int) -> None:
    """Whoever calls C's exit, the process ends with this code. The latest such call wins."""
    if os.name == "posix":
        libc = ctypes.CDLL(None)
        libc["__cxa_atexit"](libc["_exit"], ctypes.c_void_p(code), None)


if __name__ == "__main__":
    run()
