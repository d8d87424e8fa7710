"""Any text as LaTeX that prints it, in a document that loads no package."""

import unicodedata

SPECIAL = {
    **{c: rf"\{c}" for c in "#$%&_{}"},
    **{c: f"{{{c}}}" for c in "[]*"},  # which a command just before would take for its own
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    "-": "-{}",
    "\N{NO-BREAK SPACE}": "~",
    "…": r"\ldots{}",
    "†": r"\ensuremath{^\dagger}",
}
SYMBOLS = {
    "α": r"\alpha",
    "≤": r"\le",
    "≥": r"\ge",
    "≠": r"\ne",
    "−": "-",
    "·": r"\cdot",
    "×": r"\times",
    "∞": r"\infty",
    "∈": r"\in",
    "↦": r"\mapsto",
    "⊆": r"\subseteq",
    "∅": r"\emptyset",
    "\N{UNION}": r"\cup",
    "\N{SET MINUS}": r"\setminus",
}
# What LaTeX's default font encoding can print beyond ASCII.
LETTERS = "ßæÆœŒøØłŁ–—’“”"
ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
LAST_ACCENTED = "ž"
LACKING = r"\corecheckchar"  # prints any other character; the template defines it


def escape(text: str) -> str:
    return "".join(map(_character, unicodedata.normalize("NFC", text)))


def _character(c: str) -> str:
    if c in SPECIAL:
        return SPECIAL[c]
    if c in SYMBOLS:
        return rf"\ensuremath{{{SYMBOLS[c]}}}"
    accented = c <= LAST_ACCENTED and unicodedata.normalize("NFD", c)[-1] in ACCENTS
    if c.isascii() or c in LETTERS or accented:
        return c
    return f"{LACKING}{{{ord(c):04X}}}{{{c}}}"
