"""Where α and `full` may stand in a formula.

Both are universally quantified: over each α below the bound, and over each way to split the sites.
So they may appear only in a conclusion, and there not under `not`, `or` or `some`, where the
quantifier could not be moved to the front of the statement.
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
