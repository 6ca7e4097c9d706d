"""From a file with a fault to the right classes, by the ways on that are offered."""

import pickle

import numpy as np
import pandas as pd
import pytest

from pcalab import assign_classes, read_table
from pcalab.tables import SAMPLE, Stop, export
from tests.gradebook import simulated
from tests.tables.twenty import CLEAN, GRADEBOOKS, MARKS, USUAL, classes_of

TYPOS = GRADEBOOKS / "two_typos.csv"
CORRECTIONS = {("S010", "Maths"): 43, ("S002", "English"): 122}
NAMED = MARKS.set_axis([f"{letter}ri" for letter in "ABCDEFGHIJKLMNOPQRST"])


def stop_at(marks, **keywords):
    with pytest.raises(Stop) as stop:
        assign_classes(marks, 5, **keywords)
    return stop.value


@pytest.mark.parametrize(
    "name", ["summary_rows_without_ids.csv", "pupil_named_like_a_summary.csv", "windows_1250_names.csv"]
)
def test_the_usual_classes(name):
    assert classes_of(read_table(GRADEBOOKS / name).data) == USUAL


def test_all_typos_are_listed_at_once_with_name_and_address():
    stop = stop_at(read_table(TYPOS).data.iloc[::-1])
    cells = [cell for finding in stop.findings for cell in finding.cells]
    assert [(cell.name, cell.address, cell.text) for cell in cells] == [
        ("Pupil J", "C11", "433"),
        ("Pupil B", "D3", "1220"),
    ]
    assert [cell.key for cell in cells] == list(CORRECTIONS)
    assert "Pupil B" in str(stop) and "C11" in str(pickle.loads(pickle.dumps(stop)))


def test_a_value_changed_since_reading_is_not_blamed_on_the_file():
    marks = read_table(GRADEBOOKS / "clean.csv").data
    marks.loc[2, "english"] = 1220
    assert stop_at(marks).findings[0].cells[0].address == ""


@pytest.mark.parametrize("corrections", [CORRECTIONS, {"C11": "43", "d3": "122,0"}])
def test_corrections_give_the_usual_classes_and_are_recorded(corrections, tmp_path):
    before, table = TYPOS.read_bytes(), read_table(TYPOS, corrections=corrections)
    assert classes_of(table.data) == USUAL
    written = export(table, assign_classes(table.data, 5), tmp_path / "out.csv").read_text("utf-8")
    assert "'Maths' in C11 was corrected from '433' to '43'" in written
    assert TYPOS.read_bytes() == before


def test_choices_survive_a_corrected_and_sorted_file():
    head, *rows = TYPOS.read_bytes().replace(b"1220", b"122").splitlines()
    table = read_table(b"\n".join([head, *rows[::-1]]), corrections=CORRECTIONS, skip_rows=["Gone"])
    assert classes_of(table.data) == USUAL[::-1]
    assert table.changes["cell"].tolist() == ["C12"] and "no 'Gone'" in str(table)


def test_students_set_aside_stay_in_the_result():
    options = {}
    for way in stop_at(read_table(TYPOS).data).ways_on:
        options = way.taken(options) if way.keyword == "set_aside" else options
    result = assign_classes(read_table(TYPOS, **options).data, 5)
    assert result["class"].dropna().tolist() == classes_of(MARKS.drop([2, 10]))
    assert result.loc[["S002", "S010"], "note"].tolist() == ["unplaced: set aside"] * 2


def test_a_repeated_id_is_corrected_by_its_address():
    content = CLEAN.replace("\n2,142", "\n1,1420").encode()
    (cell,) = stop_at(read_table(content).data).findings[0].cells
    assert classes_of(read_table(content, corrections={cell.key: 142}).data) == USUAL


def test_the_files_own_total_shows_a_slip():
    path = GRADEBOOKS / "total_that_disagrees.csv"
    (finding,) = stop_at(read_table(path).data).findings
    assert [cell.address for cell in finding.cells] == ["B5", "C5", "D5"]
    assert classes_of(read_table(path, corrections={(4, "maths"): 60}).data) == USUAL
    assert len(classes_of(read_table(path).data, checked=["total"])) == 20


def test_so_does_an_average_under_a_heading_in_any_language():
    marks = MARKS.set_axis(["Laskento", "Ruotsi"], axis=1).assign(Keskiarvo=MARKS.mean(axis=1).round())
    marks.loc[4, "Laskento"] = 106
    assert stop_at(read_table(marks.to_csv(index_label="nro").encode()).data).findings[0].kind == "disagrees"


def test_places_gained_are_named_and_the_subjects_are_not_blamed():
    assert stop_at(read_table(GRADEBOOKS / "places_gained.csv").data).ways_on[0].value == ["进退"]
    marks = simulated.ordinary(np.random.default_rng(0), 60, 5)
    marks["x"] = 600 - 6 * marks["subject A"] + np.random.default_rng(1).integers(60, size=60)
    assert stop_at(marks, scaling="raw").ways_on[0].value == ["x"]


def test_asking_for_classes_shows_that_a_file_is_a_gradebook():
    marks = NAMED.set_axis(["p", "q"], axis=1).assign(x=[1, 2, 3, 1] * 5)
    table = read_table((marks.to_csv() + "Points possible,150,150,\n").encode())
    assert not table.gradebook and table.data.shape == (21, 3)
    result = assign_classes(table.data, 5)
    assert list(result.attrs["weights"]) == ["p", "q"] and result["class"].dropna().tolist() == USUAL
    assert table.data.count().tolist() == [21, 21, 20]


def test_every_decision_with_a_way_back_is_reversed_by_it():
    findings = [finding for finding in read_table(SAMPLE).findings if finding.ways_on]
    assert len(findings) == 5
    for finding in findings:
        table = read_table(SAMPLE, **finding.ways_on[0].taken({}))
        assert finding.column in table.data or finding.row in table.rows


def test_headings_and_the_id_can_be_chosen():
    table = read_table(SAMPLE, id_column="Name")
    assert table.data.index[0] == "Student 1" and table.data.shape == (400, 4)
    assert read_table(b"Ann,1,2,3\nBo,5,3,4\nCy,2,9,1\n", header=[]).data.shape == (3, 3)


def test_a_student_who_lacks_an_id_among_the_others_is_placed():
    content = MARKS.assign(name=NAMED.index).to_csv(lineterminator="\n").replace("\n7,", "\n,")
    assert classes_of(read_table(content.encode()).data) == USUAL


def test_subjects_down_the_side_are_turned():
    assert classes_of(read_table(MARKS.T.to_csv().encode(), transpose=True).data) == USUAL


def test_a_last_row_without_an_id_is_named_beside_the_class_lists(tmp_path):
    table = read_table((MARKS.assign(name=NAMED.index).to_csv() + ",70,90,New Pupil\n").encode())
    path = export(table, assign_classes(table.data, 5), tmp_path / "classes.xlsx")
    assert pd.read_excel(path, "Rows left out", engine="openpyxl").to_numpy().tolist() == [
        [22, "'New Pupil' has no id, and the others have"]
    ]
