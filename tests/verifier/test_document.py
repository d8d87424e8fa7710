"""Strict JSON: whatever is not expected is rejected."""

import pytest

from checker.verifier import Rejected, Unreadable
from checker.verifier.base import document as read
from tests.verifier.build import each, rejection

NOT_JSON = {
    "nothing": "",
    "a truncated file": '{"format": "corecheck-certificate", "claim": {',
    "two documents": "{} {}",
    "a trailing comma": "[1,]",
}


@each("source", NOT_JSON)
def test_text_that_is_not_json_is_unreadable(source):
    with pytest.raises(Unreadable, match="not JSON"):
        read.parse(source)


LOOSE_JSON = {
    "a repeated key": ('{"k": 1, "k": 2}', "the key 'k' is repeated"),
    "a repeated key with one value": ('[{"a": {"k": 1, "j": 0, "k": 1}}]', "'k' is repeated"),
    "a repeated key in an escape": ('{"k": 1, "\\u006b": 2}', "'k' is repeated"),
    "a whole float": ("[1.0]", "1.0 is a float"),
    "an exponent": ("[1e999999999]", "is a float"),
    "not a number": ("[NaN]", "NaN is a float"),
    "infinity": ("[-Infinity]", "is a float"),
    "an endless integer": ("9" * 5000, "digits"),
}


@each(("source", "reason"), LOOSE_JSON)
def test_json_that_two_readers_could_read_differently_is_rejected(source, reason):
    with rejection(reason) as caught:
        read.parse(source)
    assert not isinstance(caught.value, Unreadable)


def test_one_key_may_be_in_two_objects():
    assert read.parse('{"a": {"a": -1}, "b": [{"a": true}]}') == {
        "a": {"a": -1},
        "b": [{"a": True}],
    }


WRONG = {
    "true for an integer": (read.integer, [True], "must be an integer"),
    "false for an integer": (read.integer, [False], "must be an integer"),
    "a string for an integer": (read.integer, ["1"], "must be an integer"),
    "null for an integer": (read.integer, [None], "must be an integer"),
    "a negative count": (read.integer, [-1], "at least 0"),
    "one below the least": (read.integer, [2, 3], "at least 3"),
    "a count of 41 digits": (read.integer, [10**40], "over 40 digits"),
    "a literal of 41 digits": (read.integer, [-(10**40), None], "over 40 digits"),
    "1 for true": (read.boolean, [1], "true or false"),
    "a string for false": (read.boolean, ["false"], "true or false"),
    "a string for a list": (read.items, ["ab"], "must be a list"),
    "an object for a list": (read.items, [{}], "must be a list"),
    "a short list": (read.items, [[1], 2], "2 entries, not 1"),
    "a long list": (read.items, [[1], 0], "0 entries, not 1"),
    "a list for an object": (read.mapping, [[]], "must be an object"),
    "a list of the keys": (read.record, [["a"], ["a"]], "must be an object"),
    "a missing last field": (read.record, [{"a": 1}, ["a", "b"]], "lacks 'b'"),
    "an unknown last field": (read.record, [{"a": 1, "c": 1}, ["a"], ["b"]], "unknown field 'c'"),
    "empty text": (read.text, [""], "printable text"),
    "a number for text": (read.text, [1], "printable text"),
    "a second line": (read.text, ["a\nb.json: valid"], "printable text"),
    "a terminal escape": (read.text, ["a\x1b[2K"], "printable text"),
    "a change of direction": (read.text, ["a\u202e"], "printable text"),
    "half a surrogate pair": (read.text, ["\ud800"], "printable text"),
}


@each(("reader", "arguments", "reason"), WRONG)
def test_a_value_of_the_wrong_kind_is_rejected(reader, arguments, reason):
    with pytest.raises(Rejected, match=f"^it .*{reason}"):
        reader(arguments[0], "it", *arguments[1:])


RIGHT = {
    "a count of 0": (read.integer, [0]),
    "the least integer": (read.integer, [3, 3]),
    "an integer with no least": (read.integer, [-5, None]),
    "a count of 40 digits": (read.integer, [10**40 - 1]),
    "a coordinate of any length": (read.any_integer, [-(10**99)]),
    "false": (read.boolean, [False]),
    "an empty list": (read.items, [[]]),
    "a list of the right length": (read.items, [[1, 2], 2]),
    "an optional field": (read.record, [{"a": 1, "b": 2}, ["a"], ["b", "c"]]),
    "accents and spaces": (read.text, ["Zoë α"]),
}


@each(("reader", "arguments"), RIGHT)
def test_a_value_of_the_right_kind_is_returned(reader, arguments):
    assert reader(arguments[0], "it", *arguments[1:]) == arguments[0]


def test_a_rejection_is_raised_through_each_place_and_names_it():
    with rejection("outer: inner: no"), read.inside("outer"), read.inside("inner"):
        read.require(False, "no")


def test_a_word_may_hold_joiners_and_no_other_invisible_mark():
    assert read.text("a\u200cb\u200dc", "it") == "a\u200cb\u200dc"
    assert not any(map(read.is_printable, ["a\u200b", "a\u202e", "a\u200d\n"]))
