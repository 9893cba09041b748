import csv
from datetime import date

import pytest

from bot.render.spreadsheet import csv_line


def cells(*values):
    return next(csv.reader([csv_line(values)]))


@pytest.mark.parametrize(
    "text",
    ["=1+1", "+A1", "-A1", "@SUM(A1)", "＝A1", "007", "1-0", "1e5", "May-12", "3/4", "TRUE", "-5"],
)
def test_what_a_spreadsheet_would_work_out_is_marked_as_text(text):
    assert cells(text, f"\t {text}") == [f"'{text}"] * 2


def test_a_formula_cannot_start_after_a_semicolon_or_a_line_break():
    assert cells("a;=1+1", "a\r\n=1+1") == ["a;'=1+1", "a =1+1"]


def test_names_and_values_are_left_alone():
    names = ['O\'Kelly, "Al"', "Vachier-Lagrave", "May", "mark99x", "3+2", "E12", "Карпов"]
    assert cells(*names) == names
    assert cells(-3.5, None, date(2026, 6, 1)) == ["-3.5", "", "2026-06-01"]
