"""Operations from tables to tables."""

import numpy as np
import pytest

CELLS = np.array([[1, 1, 1, 2, 2, 3, 3, 0]], np.uint8)
SPOTS = np.array([[1, 0, 2, 3, 3, 0, 0, 4]], np.uint8)
VALUES = np.array([[2, 4, 6, 10, 30, 7, np.nan, 9]], np.float32)
INPUTS = {"cells": CELLS, "spots": SPOTS, "image": VALUES}
MEASURE = {"id": "table", "op": "measure", "in": ["cells", "image"]}
COUNT = [
    {"op": "relate_labels", "in": ["spots", "cells"]},
    {"id": "counts", "op": "group", "key": "parent"},
]


def test_formulas_see_the_columns(voxloom):
    steps = [
        MEASURE,
        {"op": "add_column", "name": "range", "code": "max(max - min, 1)"},
        {"op": "filter_rows", "code": "voxels < 3"},
    ]
    table = voxloom.table(steps, **INPUTS)
    assert (table["label"].tolist(), table["range"].tolist()) == ([2, 3], [20, 1])
    kept = voxloom.image(
        [*steps[:2], {**steps[2], "id": "small"}, {"op": "remap_labels", "in": ["cells", "small"]}],
        **INPUTS,
    )
    assert kept.tolist() == [[0, 0, 0, 2, 2, 3, 3, 0]]


def test_a_formula_takes_parameters_and_functions_and_survives_an_empty_table(cpu):
    np.save(cpu.folder / "a.npy", CELLS)
    (cpu.folder / "p.yaml").write_text(
        "params: {least: 5}\nfunctions: {sq(v): v * v}\ninputs: {a: a.npy}\n"
        "steps: [{op: measure}, {op: filter_rows, code: sq(voxels) > $least},\n"
        "        {op: add_column, name: one, code: 1}, {id: t, op: group, key: label}]\n"
        "outputs: {t: t.csv}"
    )
    for least, rows in ((5, ["1,1"]), (100, [])):
        assert cpu.call("run", "p.yaml", "-p", f"least={least}").returncode == 0
        heading, *lines = (cpu.folder / "t.csv").read_text().splitlines()
        assert heading.endswith("one_sum,one_mean") and [line[:3] for line in lines] == rows


def test_group_and_join(cpu):
    groups = cpu.table(COUNT, **INPUTS)
    assert [groups[name].tolist() for name in ("parent", "count", "voxels_sum", "label_mean")] == [
        [0, 1, 2],
        [1, 2, 1],
        [1, 2, 2],
        [4, 1.5, 3],
    ]
    join = {"op": "join", "in": ["table", "counts"], "other_key": "parent"}
    np.testing.assert_array_equal(
        cpu.table([MEASURE, *COUNT, join], **INPUTS)["count"], [2, 1, np.nan]
    )
    assert cpu.table([MEASURE, *COUNT, {**join, "keep": "matched"}], **INPUTS)["mean"].tolist() == [
        4,
        20,
    ]


def test_time_points_stay_apart(cpu):
    movie = np.stack([CELLS, SPOTS]).reshape(2, 1, 1, 1, -1)
    first = {"id": "table", "op": "measure"}
    joined = cpu.table([first, {"op": "join", "in": ["table", "table"]}], a=movie)
    assert joined["voxels_2"].tolist() == joined["voxels"].tolist() == [3, 2, 2, 1, 1, 2, 1]
    assert cpu.table([first, {"op": "group"}], a=movie)["count"].tolist() == [3, 4]


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ({"op": "filter_rows", "code": "voxel > 1"}, "did you mean 'voxels'?"),
        ({"op": "filter_rows", "code": "x > 1"}, "no column of numbers is named 'x'"),
        ({"op": "filter_rows", "code": "label[1]"}, "no neighbours"),
        ({"op": "group", "key": "cell"}, "its columns are label, voxels"),
    ],
)
def test_an_unknown_column_is_pointed_at(cpu, step, cause):
    outcome = cpu.attempt("run", [MEASURE, step], "out.csv", INPUTS, [])
    assert (
        outcome.returncode != 0 and cause in outcome.stderr and "pipeline.json:" in outcome.stderr
    )


def test_a_formula_is_parsed_before_any_work(cpu):
    assert "^" in cpu.refusal(
        [MEASURE, {"op": "filter_rows", "code": "size >"}], "out.csv", **INPUTS
    )
