"""Real calculations with model-labelled lines: see worked/README.md."""

import json
from functools import cache
from pathlib import Path

import pytest

import symreg

FOLDER = Path(__file__).with_name("worked")
PAGES = sorted(path.name for path in FOLDER.glob("*-*") if path.suffix != ".json")


@cache
def labels(name):
    return json.loads((FOLDER / name).with_suffix(".json").read_text(encoding="utf-8"))


@cache
def findings(name):
    return symreg.check((FOLDER / name).read_text(encoding="utf-8")).findings


def lines(name, verdict):
    return {finding.line for finding in findings(name) if finding.verdict == verdict}


def decided(name):
    spans = (finding.span for finding in findings(name) if finding.verdict != "unchecked")
    return {line for span in spans for line in range(span.line, min(span.end_line, span.line + 5) + 1)}


@pytest.mark.parametrize("name", PAGES)
def test_nothing_right_is_accused_and_no_slip_is_passed(name):
    page = labels(name)
    assert lines(name, "slip") <= {*page["slips"], *page["either"]}
    assert not lines(name, "carried") & set(page["correct"])
    if not page["damaged"]:
        doubted = lines(name, "slip") | lines(name, "carried") | lines(name, "unchecked")
        assert decided(name) & set(page["slips"]) <= doubted


@pytest.mark.parametrize(
    ("keys", "found", "at_least", "out_of"),
    [
        (["slips"], lambda name: lines(name, "slip"), 55, 57),
        (["carried"], lambda name: lines(name, "carried"), 82, 85),
        (["slips", "carried", "correct"], decided, 895, 904),
    ],
    ids=["slips", "carried", "decided"],
)
def test_share_found(keys, found, at_least, out_of):
    whole = [name for name in PAGES if not labels(name)["damaged"]]
    wanted = {(name, line) for name in whole for key in keys for line in labels(name)[key]}
    missed = sorted(wanted - {(name, line) for name in whole for line in found(name)})
    assert len(wanted) == out_of
    assert out_of - len(missed) >= at_least, missed
