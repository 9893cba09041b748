"""`afterboard event`."""

import io
import json
import sys
from pathlib import Path

import pytest

from bot.cli.main import main

EXAMPLE = str(Path(__file__).parents[2] / "examples" / "weekend-open.csv")


@pytest.fixture
def run(monkeypatch, capsys):
    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["afterboard", "event", *arguments])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return run


def test_json_is_one_line(run):
    status, out, _ = run(EXAMPLE, "--rating", "1800", "--k", "20", "--json")
    [figures] = map(json.loads, out.splitlines())
    assert (status, figures["change"], figures["performance"]) == (0, 23.0, 1972)
    assert [game["opponent"] for game in figures["rounds"]] == [1750, 1900, 2050, 1820, 1980]
    assert [(r["round"], r["reason"]) for r in figures["left_out"]] == [(4, "bye")]


def test_standard_input_as_text_with_a_chart(run):
    options = "--rating", "1800", "--method", "formula", "--chart", "chart.png"
    status, out, _ = run("-", *options, stdin="1900 ½".encode())
    assert status == 0
    assert "+2.8 (FIDE's table: +2.8)" in out
    assert Path("chart.png").read_bytes().startswith(b"\x89PNG")


def test_what_cannot_be_given_is_null(run):
    figures = json.loads(run(EXAMPLE, "--json")[1])
    assert (figures["change"], figures["k"]) == (None, None)
    assert figures["new_rating"] == figures["first_rating"] == 1921


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["-"], "1750 B"), (["missing.csv"], "missing.csv"), ([EXAMPLE, "--k", "0"], "K must")],
)
def test_a_refusal_exits_with_2(run, arguments, message):
    status, out, err = run(*arguments, "--json", stdin=b"1750 B")
    assert (status, out) == (2, "")
    assert message in err
