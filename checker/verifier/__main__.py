"""Run this folder by itself, wherever it is copied: python -I -S verifier CERTIFICATE..."""

import sys
from importlib import import_module
from pathlib import Path

if __name__ == "__main__":
    folder = Path(__file__).resolve().parent
    sys.path.append(str(folder.parent))  # last, so that nothing there hides the standard library
    sys.exit(import_module(f"{__package__ or folder.name}.command").main(sys.argv[1:]))
