import pytest

from pcalab import PCA
from pcalab.panel import Panel, report
from tests.tables.twenty import CLEAN, GRADEBOOKS, MARKS, USUAL, rows_of, workbook


@pytest.fixture
def panel(monkeypatch):
    monkeypatch.setattr(report, "picture", lambda figure: "")  # the browser test looks at the pictures
    return Panel(GRADEBOOKS / "clean.csv")


def parts(widget):
    if widget.layout.display != "none":
        yield widget
        for child in getattr(widget, "children", ()):
            yield from parts(child)


def shown(panel):
    return " ".join(part.value for part in parts(panel.view) if isinstance(getattr(part, "value", 0), str))


def click(panel, words):
    next(part for part in parts(panel.view) if getattr(part, "description", "").startswith(words)).click()


def test_no_classes_until_the_reader_says_which_way_is_better(panel):
    assert panel.classes is None
    panel.direction.value = "higher"
    assert panel.classes["class"].tolist() == USUAL
    assert "By the total mark, 6 of the 20 would change class" in shown(panel)
    panel.direction.value = "lower"
    assert panel.classes["class"].tolist() == [6 - number for number in USUAL]


def test_a_bad_file_or_count_takes_the_old_result_away(panel):
    panel.direction.value = "higher"
    panel.count.value = 0
    assert panel.classes is None and "from 1 to 20" in shown(panel)
    panel.count.value = 5
    panel.path.value = "nowhere.csv"
    assert panel.classes is None and "There is no file" in shown(panel) and "placed" not in shown(panel)


def test_unlike_scales_are_standardised_for_the_charts_but_asked_about_for_classes(panel):
    panel.open((MARKS * [0.1, 1]).to_csv().encode(), "scales.csv")
    panel.direction.value = "higher"
    assert panel.classes is None and "standardised for these charts" in shown(panel)
    click(panel, "Standardise")
    assert panel.classes.attrs["weights"] == pytest.approx({"maths": 0.5**0.5, "english": 0.5**0.5})


def test_electives_are_left_out_with_one_click(panel):
    panel.open(GRADEBOOKS / "electives.csv")
    panel.direction.value = "higher"
    click(panel, "Leave out physics, history")
    assert panel.classes["class"].tolist() == USUAL


def test_an_answer_can_be_taken_back_and_does_not_carry_over_to_another_file(panel):
    slipped = CLEAN.replace("142", "242").encode()
    for undo in lambda: click(panel, "Forget"), lambda: panel.open(slipped, "next.csv"):
        panel.open(slipped, "slip.csv")
        panel.direction.value = "higher"
        click(panel, "These marks are right")
        assert panel.classes is not None
        undo()
        panel.direction.value = "higher"
        assert panel.classes is None


def test_sheets_and_decimal_marks_are_asked_for(panel):
    panel.open(workbook(A=rows_of(MARKS[:10]), B=rows_of(MARKS[10:])), "two.xlsx")
    assert panel.table is None
    panel.sheet.value = "B"
    assert panel.table.data.index[0] == 11
    panel.open(b"id;p;q\nA;1,250;7\nB;3;2\nC;9;4\n", "unclear.csv")
    panel.decimal.value = ","
    assert panel.table.data.p["A"] == 1.25


def test_every_k_and_any_ticks_give_words_not_errors(panel):
    panel.direction.value = "higher"
    panel.k.value = 1
    assert "The first component keeps 82% of the variance" in shown(panel)
    for part in parts(panel.view):
        if getattr(part, "value", None) is True:
            part.value = False
            assert "PCA needs two ticked columns" in shown(panel)
    assert panel.classes is None


def test_the_sentences_follow_the_weights():
    said = report.components(PCA().fit(MARKS), 2, "")
    assert "Component 1 (82%) rises chiefly with maths and english." in said
    assert "Component 2 (18%) sets english against maths." in said


def test_the_result_says_what_is_not_counted_and_when_the_total_is_standardised(panel):
    panel.open(MARKS.assign(Grade=MARKS.maths // 20).to_csv().encode(), "grade.csv")
    panel.direction.value = "higher"
    assert "Not counted: Grade." in shown(panel) and "adds the standardised" not in shown(panel)
    panel.scaling.value = "standardise"
    assert "adds the standardised" in shown(panel)
