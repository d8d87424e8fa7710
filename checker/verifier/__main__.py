"""Run this folder by itself, wherever it is copied: python -I -S verifier CERTIFICATE..."""

import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

if __name__ == "__main__":
    # The folder becomes a package under a name of its own, whatever it is called on disk.
    package = sys.modules["corecheck_verifier"] = ModuleType("corecheck_verifier")
    package.__path__ = [str(Path(__file__).parent)]
    sys.exit(import_module("corecheck_verifier.command").main(sys.argv[1:]))
