"""Where α and `full` may stand in a formula.

Each hides a "for every": α below the bound, or every way to split the sites. That can be moved to
the front of a conclusion, and so means what a reader expects, but not out of `not`, `or` or `some`.
"""

from ..base.document import require


def mentions(tree: object, operator: str) -> bool:
    if not isinstance(tree, list):
        return False
    return tree[:1] == [operator] or any(mentions(part, operator) for part in tree)


def check_condition(formula: object) -> None:
    for operator in ("alpha", "full"):
        require(not mentions(formula, operator), f"{operator!r} can only stand in a conclusion")


def check_conclusion(formula: object) -> None:
    match formula:
        case ["and", *conclusions]:
            for conclusion in conclusions:
                check_conclusion(conclusion)
        case ["every", _, _, conclusion] | ["moved", _, conclusion]:
            check_conclusion(conclusion)
        case ["implies", premise, conclusion]:
            check_condition(premise)
            check_conclusion(conclusion)
        case ["full"] | ["<" | "<=" | "=" | ">=" | ">", _, _]:
            pass
        case _:
            check_condition(formula)
