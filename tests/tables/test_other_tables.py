"""Tables that are not gradebooks: what programs write, and headings that only sound like school."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes

from pcalab import read_table
from pcalab.tables import Stop, ask_about_codes, text_rows
from tests.tables.twenty import workbook

OTHERS = Path(__file__).with_name("others")
EXPECTED = json.loads((OTHERS / "expected.json").read_text(encoding="utf-8"))
ANSWERS = {"missing_value_code_minus_999.csv": {"missing": [-999]}, "thousands_point.tsv": {"decimal": ","}}
BIRDS = pd.DataFrame(
    np.random.default_rng(0).normal([70, 50, 11, 18], [5, 4, 1, 2], (16, 4)).round(1),
    index=[f"b{number:02}" for number in range(16)],
    columns=["wing", "tail", "beak", "mass"],
)
CSV = BIRDS.to_csv(index_label="bird", lineterminator="\n")
HEAD, BODY = CSV.split("\n", 1)


def read(content, **keywords):
    return read_table(content.encode() if isinstance(content, str) else content, **keywords)


@pytest.mark.parametrize(("name", "expected"), EXPECTED.items())
def test_exports_of_other_programs(name, expected):
    if answer := ANSWERS.get(name, {}):
        with pytest.raises(Stop) as stop:
            read_table(OTHERS / name)
        assert answer in [way.taken({}) for way in stop.value.ways_on]
    data = read_table(OTHERS / name, **answer).data
    found = {"rows": len(data), "columns": list(data), "sum": round(data.sum().sum(), 3)}
    assert expected.items() <= (found | {"missing": data.isna().sum().sum()}).items()


def two_levels(**names):
    parts = pd.MultiIndex.from_product([["left", "right"], ["wing", "tail"]], **names)
    return BIRDS.set_axis(parts, axis=1)


SAME_TABLE = {
    "pandas with its index": BIRDS.reset_index().to_csv(),
    "pandas saved twice": BIRDS.reset_index(drop=True).rename_axis("Unnamed: 0").reset_index().to_csv(),
    "pandas with two levels": two_levels().to_csv(),
    "pandas with named levels": two_levels(names=["side", "part"]).rename_axis("bird").to_csv(),
    "pandas printed": BIRDS.to_string(),
    "Markdown": "".join(f"| {line.replace(',', ' | ')} |\n" for line in [HEAD, "-,-,-,-,-", *BODY.split()]),
    "R write.csv2": BIRDS.to_csv(sep=";", decimal=",", quoting=2),
    "R write.table with tabs": BIRDS.to_csv(sep="\t", index_label=False),
    "numpy savetxt": "".join(" ".join(f"{x:.18e}" for x in row) + "\n" for row in BIRDS.to_numpy()),
    "comment lines": "# Logger 7, v2.1\n# Started 2026-03-02 11:51\n" + CSV,
    "a long preamble": "".join(f"Setting {n},{n * 3}\n" for n in range(50)) + CSV,
    "units without a label": f"{HEAD}\n,mm,mm,mm,g\n{BODY}",
    "units with a label": f"{HEAD}\nunit,mm,mm,mm,g\n{BODY}",
    "units and no labels": BIRDS.to_csv(index=False).replace("\n", "\nmm,mm,mm,g\n", 1),
    "units in the cells": BIRDS.astype(str).add(" mm").to_csv(),
    "a footer": CSV + "\nSource: field notes 2026\nEnd of export\n",
    "statistics below": CSV + BIRDS.agg(["mean", "std"]).round(2).to_csv(header=False),
    "falling wavenumbers": f"spectrum,4000.2,3998.3,3996.4,3994.4\n{BODY}",
    "uneven years": f"country,1990,2005,2010,2022\n{BODY}",
    "headings with units": f"Probe,400 nm,450 nm,500 nm,550 nm\n{BODY}",
    "numbers and words as headings": f"bird,mass,400,410,420\n{BODY}",
    "numbers as headings and no labels": BIRDS.set_axis(range(4), axis=1).to_csv(index=False),
}


@pytest.mark.parametrize("content", SAME_TABLE.values(), ids=SAME_TABLE)
def test_other_ways_to_save_measurements(content):
    np.testing.assert_array_equal(read(content).data, BIRDS)


@pytest.mark.parametrize(
    "heading",
    [
        "NO",
        "index",
        "ID1",
        "class",
        "age",
        "Total",
        "rank",
        "position",
        "mean",
        "cell number",
        "year",
        "数量",
    ],
)
@pytest.mark.parametrize("whole", [False, True])
def test_a_heading_alone_does_not_rule_out_a_measurement(heading, whole):
    birds = (10 * BIRDS).round() if whole else BIRDS
    assert heading in read(birds.rename(columns={"tail": heading}).to_csv()).data


def test_counts_in_the_first_column_are_not_ids_and_one_school_word_makes_no_gradebook():
    counts = np.random.default_rng(0).choice(200, 16, replace=False)
    birds = BIRDS.set_axis(["egg number", "physics load", "rank", "age"], axis=1).assign(
        **{"egg number": counts}
    )
    assert read(birds.to_csv(index=False)).data.shape == (16, 4)


def test_the_diabetes_table_keeps_age_and_sex():
    frame = load_diabetes(as_frame=True, scaled=False).frame
    np.testing.assert_array_equal(read(frame.to_csv(index=False)).data, frame)


def test_hard_evidence_leaves_a_column_out_and_it_can_still_colour_a_chart():
    extras = {"all": BIRDS.sum(axis=1).round(1), "year": [2007, 2009] * 8, "site": ["A", "NA"] * 8, "k": 1}
    table = read(BIRDS.assign(**extras).to_csv())
    kinds = {finding.column: finding.kind for finding in table.findings}
    assert kinds == {"column 1": "text", "all": "total", "year": "date", "site": "text", "k": "constant"}
    assert table.labels["year"].tolist() == extras["year"] and table.labels["site"].count() == 8


@pytest.mark.parametrize("label", ["Total Spelt", "Mean Creek", "Max", "Count Basie"])
def test_a_sample_is_not_a_summary_for_a_word_in_its_name(label):
    birds = BIRDS.set_axis([f"Bird {letter}" for letter in "ABCDEFGHIJKLMNO"] + [label])
    assert read(birds.to_csv()).data.index[-1] == label


def test_samples_in_columns_with_a_row_of_groups_and_true_addresses():
    turned = BIRDS.T.to_csv(index_label="gene").replace("\n", "\ngroup" + ",ill,well" * 8 + "\n", 1)
    table = read("Run 7\n" + turned, transpose=True, corrections={"C4": 1.5})
    assert table.data.index.tolist() == BIRDS.index.tolist() and list(table.data) == list(BIRDS)
    assert table.labels["group"].tolist() == ["ill", "well"] * 8
    assert (table.data.loc["b01", "wing"], table.cell(15, "mass").address) == (1.5, "Q7")


def test_a_wide_table_of_counts_with_gaps():
    random = np.random.default_rng(0)
    counts = pd.DataFrame(random.lognormal(3, 1, (30, 3000)).round()).add_prefix("gene ")
    counts = counts.mask(random.random(counts.shape) < 0.01).rename(index="s{}".format)
    np.testing.assert_array_equal(read(counts.to_csv()).data, counts)


@pytest.mark.parametrize(("code", "scale"), [(-999, 100), (9999, 1), (-99, 1), (-32768, 1), (999.9, 1)])
def test_codes_are_asked_about_in_any_frame(code, scale):
    birds = BIRDS * scale
    ask_about_codes(birds - birds.mean())
    birds.iloc[[2, 5], 0] = code
    with pytest.raises(Stop) as stop:
        ask_about_codes(birds)
    assert [cell.sample for cell in stop.value.findings[0].cells] == ["b02", "b05"]
    assert read(birds.to_csv(), missing=[code]).data.count().tolist() == [14, 16, 16, 16]
    ask_about_codes(read(birds.to_csv(), missing=[]).data)


def test_a_cell_that_is_nearly_a_number_is_named():
    table = read(CSV.replace(",70.6,", ",7O.6,", 1))
    assert "B2 '7O.6'" in str(table) and table.data["wing"].count() == 15


@pytest.mark.parametrize(
    ("encoding", "names"),
    {
        "cp1250": "Łukasz Żaneta Paweł Małgorzata",
        "cp1252": "Müller Schäfer Weiß Anna",
        "cp1253": "Γιώργος Μαρία Νίκος Ελένη",
    }.items(),
)
def test_the_encoding_is_found_and_shown(encoding, names):
    table = read(BIRDS.assign(name=names.split() * 4).to_csv().encode(encoding))
    assert table.names[:4] == names.split() and encoding[2:] in str(table)


def test_the_encoding_can_be_given():
    content = CSV.replace("b01", "Işık").encode("cp1254")
    assert read(content, encoding="cp1254").data.index[1] == "Işık"
    for wrong in "utf-8", "turkish?":
        with pytest.raises(ValueError, match="encoding="):
            read(content, encoding=wrong)


def test_text_rows_judge_nothing():
    assert text_rows("007\n\n王芳\n".encode()) == [["007"], ["王芳"]]
    assert text_rows(workbook(list=[["id", "name"], [7, None]])) == [["id", "name"], ["7", ""]]
