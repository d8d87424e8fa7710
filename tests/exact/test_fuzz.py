"""Whatever is typed, the result is a number or a clear error."""

import os

from hypothesis import given, settings
from hypothesis import strategies as st

from checker.errors import InputError
from checker.exact import Real, Scope

EXAMPLES = int(os.environ.get("CORECHECK_FUZZ", "3000")) // 10
fuzz = settings(max_examples=EXAMPLES, derandomize=True, deadline=None, database=None)

ATOMS = st.sampled_from(["0", "1", "2", "3", "64", "1e300", "1e-300", "0.5", "x", "1/5", "999"])
FORMS = ["({})+({})", "({})-({})", "({})*({})", "({})/({})", "({})^({})", "sqrt({})*{}"]
FORMS += ["root({},0,{})", "root(x^3-({})*x-({}))"]
TREES = st.recursive(
    ATOMS, lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner), max_leaves=8
)
TOKENS = st.sampled_from([*"0129.e+-*/^(){},<= x", "sqrt", "root", r"\frac", "in", "not", "²", "٣"])


@fuzz
@given(TREES | st.lists(TOKENS, max_size=14).map("".join) | st.text(max_size=20))
def test_any_text_gives_a_number_or_an_input_error(source):
    try:
        shown = Real(Scope().evaluate(source)).to_json()
    except InputError as error:
        assert str(error)
    else:
        assert float(shown["lower"]) <= float(shown["upper"])
