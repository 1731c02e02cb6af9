"""Rows of totals and other statistics are left out, and rows that only look like them are not."""

import pytest

from symreg import InputError

FOUR = "x,y\n1,50\n2,55\n3,65\n4,70\n"
NAMED = "Name,x,y\nA,1,50\nB,2,55\nC,3,65\nD,4,70\n"


@pytest.mark.parametrize("row", ["Total,240", "TOTALS:,240", "Σ,240", "**Sum**,240", "Σx = 10,Σy = 240", "Mean,60"])
def test_a_labelled_summary_is_left_out_and_reported(read, row):
    table = read(FOUR + row)
    assert table.columns["y"] == (50, 55, 65, 70)
    assert "row 6" in table.notes[0]


def test_a_label_may_stand_in_a_spare_column(read):
    table = read("Name,x,y\nTotal Energies,1,5\nSumner,2,7\nTotal,3,12\n")
    assert table.columns["y"] == (5, 7)


@pytest.mark.parametrize("label", ["Total score", "All students (total)", "Average", "Std. dev.", "Median"])
def test_a_looser_label_counts_at_the_foot_of_the_table(read, label):
    text = f"Name,x,y\nA,1,5\nB,2,7\n{label},3,13\nMean,1.5,6\n"
    assert read(text).columns["y"] == read(text, last_row="total").columns["y"] == (5, 7)
    assert read(text, last_row="data").columns["y"] == (5, 7, 13, 6)


@pytest.mark.parametrize("ratings", [["Good", "Average", "Poor"], ["Average", "Good", "Average"], ["mean"] * 3])
def test_a_category_is_not_a_summary(read, ratings):
    table = read("Rating,x,y\n" + "".join(f"{rating},{k},{k * k}\n" for k, rating in enumerate(ratings)))
    assert table.columns["y"] == (0, 1, 4)
    assert "read as data" in table.notes[0]


def test_an_unlabelled_total_is_queried_from_five_rows_up(read):
    with pytest.raises(InputError, match=r"last row \(6\).*--last-row"):
        read(FOUR + "10,240\n\n")
    assert read(FOUR + "10,240", last_row="data").columns["x"] == (1, 2, 3, 4, 10)
    assert read(FOUR + "10,240", last_row="total").columns["x"] == (1, 2, 3, 4)
    assert read(FOUR + "10,241").columns["x"][-1] == 10
    assert read("x,y\n1,2\n2,4\n3,6\n").columns["x"] == (1, 2, 3)
    assert read("x,y\n1,2\n2,4\n3,6\n6,12").columns["x"] == (1, 2, 3, 6)


def test_totals_count_the_rows_that_are_dropped(read):
    with pytest.raises(InputError, match="--last-row"):
        read(FOUR + "5,\n15,240", drop_missing=True)
    assert read(FOUR + ",240", drop_missing=True, last_row="total").columns["x"] == (1, 2, 3, 4)


@pytest.mark.parametrize(
    "foot",
    [
        "Mean,2.5,60\nMin,1,50\nMax,4,70\nRange,3,20",
        "Total,10,240\nMean,2.5,60\nn,4,4",
        "Count,4,4\nSum,10,240\nAverage,2.5,60",
        "Σ,10,240\nx̄,2.5,60",
        "Promedio,3,60",
        "Maximum,4,70",
        "Total,10,24",
    ],
)
def test_statistics_at_the_foot_are_left_out(read, foot):
    assert read(NAMED + foot).columns["y"] == (50, 55, 65, 70)


@pytest.mark.parametrize("rows", [10, 20_000])
def test_a_long_table_loses_its_foot_too(read, rows):
    body = "".join(f"A,{k},{k % 7}\n" for k in range(rows))
    assert len(read(f"Name,x,y\n{body}N,{rows},{rows}\nMin,0,0\n").columns["x"]) == rows


@pytest.mark.parametrize("foot", ["Max,3,62", "Min,3,62", "N,3,62", "Max,3,62\nMean,2.6,60.4"])
def test_a_name_that_is_not_its_statistic_is_data(read, foot):
    assert read(NAMED + foot).columns["y"] == (50, 55, 65, 70, 62)


def test_a_named_row_with_a_gap_is_not_taken_for_a_statistic(read):
    with pytest.raises(InputError, match="Row 6, column 'y' is missing"):
        read(NAMED + "Max,3,")


@pytest.mark.parametrize("label", ["Mean Girls", "Average", "Total Recall"])
def test_a_last_row_that_is_not_what_its_label_says_is_queried(read, label):
    text = f"{NAMED}{label},5,90"
    with pytest.raises(InputError, match=f"labelled '{label}'.*--last-row"):
        read(text)
    assert [len(read(text, last_row=said).columns["y"]) for said in ("data", "total")] == [5, 4]


@pytest.mark.parametrize(
    "text",
    [
        "Term,x,y\nSpr,1,50\nSum,2,55\nAut,3,65\nSum,4,70\n",
        "x,y,kind\n1,50,partial\n2,55,total\n3,65,partial\n4,70,total\n",
        "x,y,,,\n1,50,,,\n2,55,,Total,240\n3,65,,,\n4,70,,,\n",
        "x,y,,,\n1,50,,,\n2,55,,,\n3,65,,,\n4,70,,Total,240\n",
    ],
)
def test_an_ordinary_row_beside_the_word_total_is_data(read, text):
    assert read(text).columns["y"] == (50, 55, 65, 70)


def test_subtotals_are_known_by_their_sums(read):
    text = "Name,x,y\nA,1,50\nB,2,55\nNorth total,3,105\nC,3,65\nD,4,70\nSouth total,7,135\nTotal,10,240"
    assert read(text).columns["y"] == (50, 55, 65, 70)


def test_unlabelled_sums_above_unlabelled_means_are_queried(read):
    with pytest.raises(InputError, match=r"last row but one \(6\)"):
        read(FOUR + "10,240\n2.5,60")
    assert read(FOUR + "10,240\n2.5,60", last_row="total").columns["x"] == (1, 2, 3, 4)


@pytest.mark.parametrize("foot", ["Mean,2.5,60\nSD,1.3,9\nSEM,0.6,4.5", "Total,10,240\nLast year,9,200"])
def test_unknown_rows_below_a_statistic_are_queried(read, foot):
    with pytest.raises(InputError, match=r"From row [67] down.*--last-row"):
        read(NAMED + foot)
    assert read(NAMED + foot, last_row="total").columns["y"] == (50, 55, 65, 70)
    assert read(NAMED + foot, last_row="data").columns["y"][-1] in (4.5, 200)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Name,x,y\nEast,3,105\nA,1,50\nB,2,55\nWest,7,135\nC,3,65\nD,4,70\nGrand Total,10,240", "twice the total"),
        (NAMED.replace("\n", "\nWorld,10,240\n", 1), "first row of data equals the sums"),
    ],
)
def test_a_total_under_another_name_is_queried(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
    assert len(read(text, last_row="data").columns["y"]) > 4


def test_the_means_of_groups_are_left_out(read):
    text = "Name,x,y\nA,1,50\nB,2,55\nC,3,66\nNorth mean,2,57\nD,4,70\nE,5,80\nF,9,90\nSouth mean,6,80"
    assert read(text).columns["x"] == (1, 2, 3, 4, 5, 9)


def test_far_down_a_long_table_the_size_of_a_row_tells_a_total_from_a_name(read):
    group = "".join(f"A,{k % 9},{k % 7}\n" for k in range(10_000))
    table = read(f"Name,x,y\n{group}North Total,39996,29994\n{group}Total,4,4\n{group}")
    assert len(table.columns["x"]) == 30_001
