import random
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from gmpy2 import mpq
from scipy.spatial.distance import pdist, squareform
from sklearn.preprocessing import StandardScaler

from checker import load
from tests.readers.common import lower, noted, refused

CLEAN = "name,x,y\nZoë,0.5,1200\nBob Lee,-1,3.25\nCy,2,0\n"
POINTS = [(Fraction(1, 2), 1200), (-1, Fraction(13, 4)), (2, 0)]


def squared(points):
    return [
        sum((Fraction(x) - Fraction(y)) ** 2 for x, y in zip(p, other, strict=True))
        for i, p in enumerate(points)
        for other in points[:i]
    ]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " ,\xa0"),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
        CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1\u202f200,0"),
        CLEAN.replace("1200", '"1,200"'),
        CLEAN.replace("1200", "1.2E+03").replace("-1", "−1").replace("0.5", "1/2"),
        CLEAN.replace("Bob Lee", '"Bob\nLee"'),
        CLEAN.replace("Bob Lee", "Bob\xa0Lee"),
        CLEAN.replace("Bob Lee", '"Bob Lee"').replace(",", "   "),
        CLEAN.replace("\n", ",,\n\n,,,\n"),
        CLEAN.replace("name,", ","),
        CLEAN.replace("name,", ""),
        CLEAN.removeprefix("name,x,y\n"),
        "Survey of 2024, spring\n\n".replace(",", "") + CLEAN,
        "Survey,,\nSecond wave,,\n" + CLEAN,
        "# from the survey, in metres\n" + CLEAN,
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
        "x,kind,y,name\n0.5,a,1200,Zoë\n-1,a,3.25,Bob Lee\n2,b,0,Cy",
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(saved, text):
    instance = load(saved(text))
    assert (list(instance.names), lower(instance)) == (["Zoë", "Bob Lee", "Cy"], squared(POINTS))


@pytest.mark.parametrize(
    ("old", "new", "phrases"),
    [
        ("3.25", "", ["line 3, column 3 ('y')", "missing"]),
        (",3.25", "", ["line 3, column 3", "missing"]),
        ("3.25", "3,25", ["line 3 has more cells"]),
        ("3.25", "NA", ["line 3, column 3", "missing"]),
        ("3.25", "#DIV/0!", ["line 3, column 3", "not a number"]),
        ("3.25", "(3.25)", ["line 3, column 3", "minus sign"]),
        ("3.25", "3-5", ["line 3, column 3", "not one plain number"]),
        ("3.25", "3_25", ["line 3, column 3", "not a number"]),
        ("3.25", '"3,25"', ["line 3, column 3", "decimal mark"]),
        ("3.25", "sqrt(2)", ["line 3, column 3", "irrational"]),
        ("3.25", "1e999999999", ["line 3, column 3", "limit"]),
        ("3.25", "1e-999999999", ["line 3, column 3", "limit"]),
        ("3.25", "2^(10^10)", ["line 3, column 3", "limit"]),
        ("Bob", '"Bob', ["line 3", "quotation mark"]),
        ("Cy", "Total", ["line 4", "sums up"]),
    ],
)
def test_a_fault_is_named_with_its_place(saved, old, new, phrases):
    with refused("data.csv", *phrases):
        load(saved(CLEAN.replace(old, new)))


@pytest.mark.parametrize("cell", ["{} kg", "${}", "{}%"])
def test_a_column_with_units_is_not_left_out_as_text(saved, cell):
    with refused("column 2", "not a number"):
        load(saved("".join(f"0.{i},{cell.format(i)}\n" for i in range(5))))


@pytest.mark.parametrize(("text", "mark"), [("1,234;7\n2;7\n9;7", ","), ("1.234;7\n2;7\n9;7", ".")])
def test_a_mark_that_could_be_either_is_asked_about(saved, text, mark):
    with refused("line 1, column 1", "--decimal"):
        load(saved(text))
    assert lower(load(saved(text), decimal=mark))[0] == mpq(766, 1000) ** 2
    assert lower(load(saved(text), decimal=".,".replace(mark, "")))[0] == 1232**2


def test_one_column_of_decimal_commas_is_asked_about(saved):
    path = saved("height\n1,5\n2,25\n3")
    with refused("--decimal"):
        load(path)
    assert lower(load(path, decimal=",", kind="points")) == squared([(1.5,), (2.25,), (3,)])


@pytest.mark.parametrize("top", ["0,1", "2019,2020,2021"])
def test_a_header_of_numbers_is_asked_about(saved, top):
    width = top.count(",") + 1
    path = saved(top + "".join("\n" + ",".join([f"{i}.5"] * width) for i in range(6)))
    with refused("line 1", "--header", "--no-header"):
        load(path)
    assert [load(path, header=header).agents for header in (True, False)] == [6, 7]


def test_an_index_is_no_coordinate(saved):
    frame = pd.DataFrame(np.random.default_rng(0).integers(9, size=(8, 2)) / 4)
    expected = squared(frame.to_numpy().tolist())
    for text in (frame.to_csv(), frame.add_prefix("v").to_csv(index_label="patient_id")):
        instance = load(saved(text))
        assert (list(instance.names), lower(instance)) == (list("01234567"), expected)
        assert noted(instance, "names are from column 1")
    path = saved(frame.to_csv(header=False))
    with refused("column 1 could identify the rows", "--names 1"):
        load(path)
    assert lower(load(path, names=1)) == lower(load(path, columns="2-3")) == expected


def test_text_columns_are_left_out_with_a_note(saved):
    instance = load(saved("5.1,a,2024-01-02,1\n4.1,a,2024-01-02,3\n4.1,b,2024-01-03,3"))
    assert lower(instance) == [5, 5, 0]
    assert noted(instance, "Left out: columns 2, 3")


@pytest.mark.parametrize("columns", ["1,3,4", "1, 3-4", "a,3..4", ["a", "c", "d"], [1, 3, 4]])
def test_columns_by_name_or_position(saved, columns):
    path = saved("a,b,c,d\n0,NA,0,0\n1,5,2,3")
    assert lower(load(path, columns=columns)) == lower(load(pd.read_csv(path), columns=columns))
    assert lower(load(path, columns=columns)) == [14]


@pytest.mark.parametrize(
    ("columns", "phrase"),
    [("0", "numbered 1 to 3"), ("z", "'name', 'x', 'y'"), ("x,2", "twice"), ("1", "not a number")],
)
def test_wrong_columns(saved, columns, phrase):
    with refused(phrase):
        load(saved(CLEAN), columns=columns)


def test_a_number_that_names_one_column_and_places_another_is_asked_about():
    with refused("name of column 2 and the position of another"):
        load(pd.DataFrame(np.eye(5, 3)), columns=[1])


def test_standardizing_agrees_with_scikit_learn():
    array = np.random.default_rng(0).normal(size=(9, 4)) * [1, 100, 1e-3, 0]
    expected = squareform(pdist(StandardScaler().fit_transform(array), "sqeuclidean"))
    found = [float(x) for x in lower(load(array, standardize=True))]
    assert found == pytest.approx(expected[np.tril_indices(9, -1)], rel=1e-12)


@pytest.mark.parametrize("seed", range(30))
def test_coordinates_are_exact(saved, seed):
    rng = random.Random(seed)
    pool = [0.0, -0.0, 5e-324, -1.7e308, 2.0**60, *(rng.uniform(-9, 9) for _ in range(9))]
    floats = [[rng.choice(pool) for _ in range(2)] for _ in range(7)]
    assert lower(load(np.array(floats))) == squared(floats)
    digits = rng.randint(1, 17)
    texts = [
        [f"{rng.uniform(-99, 99):.{digits}{rng.choice('fE')}}" for _ in range(2)] for _ in range(7)
    ]
    assert lower(load(saved("\n".join(map(",".join, texts))))) == squared(texts)


def test_a_frame_keeps_its_index_and_the_types_of_its_columns():
    frame = pd.DataFrame({"t": [2**60, 2**60 + 1], "x": [0.1, 0.1], "s": ["a", "b"]}, index=[7, 3])
    instance = load(frame, metric="euclidean")
    assert (list(instance.names), lower(instance)) == (["7", "3"], [1])
    with refused("row 2 ('3'), column 2 ('x')", "missing"):
        load(frame.assign(x=pd.array([1, None], dtype="Int64")), metric="euclidean")


@pytest.mark.parametrize(
    "text", ["x,y\n1,5,2,5\n3,5,4,5\n1,0,2,0", "x,y\n1,200,5\n1,300,6\n2,0,1\n2,5,1"]
)
def test_commas_inside_numbers_do_not_make_more_columns(saved, text):
    with refused("more cells than the header"):
        load(saved(text))


def test_semicolons_inside_text_are_no_delimiter(saved):
    assert lower(load(saved("x,y,tags\n1,2,a;b\n1,4,a;b\n1,4,c;d\n1,4,c;d")))[0] == 4


def test_a_long_cell_is_refused(saved):
    with refused("line 2, column 1", "not a number"):
        load(saved("a\n" + "1" * 10**5 + "z\n1\n3\n4"))
    with refused("line 2", "far too long"):
        load(saved("a\n" + "1" * 10**6 + "z\n1\n3"))


@pytest.mark.parametrize("name", ["# 2", "% fat"])
@pytest.mark.parametrize("old", ["Zoë", "Cy"])
def test_a_row_that_starts_like_a_comment_is_asked_about(saved, name, old):
    with refused("could be a comment or a row", "quotation marks"):
        load(saved(CLEAN.replace(old, name)))
    instance = load(saved(CLEAN.replace(old, f'"{name}"')))
    assert name in instance.names and lower(instance) == squared(POINTS)


def test_comments_are_noted(saved):
    rows = "\n3,31\n# second wave, in spring\n5,29\n0,64\n2,61"
    instance = load(saved("# of visits,age" + rows))
    assert instance.agents == 4 and noted(instance, "as a comment: line 1, line 3")
    assert lower(load(saved('"# of visits",age' + rows), columns="# of visits"))[0] == 4
