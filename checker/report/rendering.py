"""Fill in the templates. Whatever goes into one is escaped, unless it is typeset `Math`."""

import shlex
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from checker.report import audits, cases, finder, latex, quantities, steps, tables, typeset
from checker.report.drawing import COLOURS, draw
from checker.report.subject import Subject
from checker.words import counted

TEMPLATE_OF = {
    ".html": "page.html",
    ".htm": "page.html",
    ".tex": "appendix.tex",
    ".svg": "drawing.svg",
}


def render(subject: Subject, suffix: str, index: str | None = None, full: bool = False) -> str:
    template = _environment(suffix == ".tex").get_template(TEMPLATE_OF[suffix])
    return template.render(subject=subject, space=subject.space, index=index, full=full)


def render_index(pages: list[tuple[Path, Subject]]) -> str:
    return _environment(False).get_template("index.html").render(pages=pages)


def _as_tex(value: object) -> str:
    return f"${value.tex}$" if isinstance(value, typeset.Math) else latex.escape(str(value))


@cache
def _environment(for_tex: bool) -> Environment:
    environment = Environment(
        loader=PackageLoader("checker.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    if for_tex:
        # Braces and % belong to LaTeX, and it has its own escaping.
        environment = environment.overlay(
            "<%", "%>", "<<", ">>", "<#", "#>", autoescape=False, finalize=_as_tex
        )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {
        "counted": counted,
        "decimal": quantities.decimal,
        "enclosure": quantities.enclosure,
        "in_svg": lambda math: Markup(math.svg),
        "name": typeset.name,
        "shell": shlex.quote,
    }
    environment.globals |= {
        "COLOURS": COLOURS,
        "audits": audits,
        "cases": cases,
        "draw": draw,
        "finder": finder,
        "steps": steps,
        "tables": tables,
    }
    return environment
