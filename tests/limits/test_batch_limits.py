"""The size of batches, and values that would lead a path out of its folder."""

import pytest


def with_manifest(voxloom, rows, source="a.npy", output="out/{n}.npy"):
    voxloom.put("items.csv", rows)
    return voxloom.check(f"""
        manifest: items.csv
        params: {{p: 1}}
        inputs: {{a: "{source}"}}
        outputs: {{a: "{output}"}}""")


MANIFESTS = {
    "columns": (lambda: "n" + "," * 20_000_000, "at most 1000 cells"),
    "rows": (lambda: "n\n" + "1\n" * 20_000_000, "at most 1000000 rows"),
    "cells": (lambda: ",".join(map(str, range(1000))) + "\n1" * 20_000, "10000000 cells"),
    "aliases": (
        lambda: "n;p\n1;[&a [1,1,1,1,1,1], &b [*a,*a,*a,*a,*a,*a], [*b,*b,*b,*b,*b,*b]]",
        "aliases",
    ),
}


@pytest.mark.parametrize("name", MANIFESTS)
def test_a_manifest_past_a_limit(voxloom, name):
    rows, message = MANIFESTS[name]
    assert message in with_manifest(voxloom, rows())


def test_a_manifest_without_end(voxloom):
    with open(voxloom.folder / "items.csv", "w") as file:
        file.truncate(10**10)
    assert "items.csv" in voxloom.check("manifest: items.csv\ninputs: {a: }")


def test_inputs_that_multiply(voxloom):
    for number in range(1000):
        voxloom.put(f"in/{number}.npy", "")
    errors = voxloom.check("inputs: {a: 'in/{i}.npy', b: 'in/{j}.npy', c: 'in/{k}.npy'}")
    assert "at most 1000000 items" in errors


@pytest.mark.parametrize("side", ["source", "output"])
@pytest.mark.parametrize(
    "path, row",
    [
        ("{n}/a.npy", "..,1"),
        ("{n}/a.npy", "../x,1"),
        ("{n}.npy", "/a,1"),
        ("in/{n}{m}/a.npy", ".,."),
        ("in/.{n}/a.npy", ".,1"),
        ("in/{n}", "..#level=1,1"),
    ],
)
def test_a_label_stays_in_its_folder(voxloom, side, path, row):
    assert "leads to another folder" in with_manifest(voxloom, f"n,m\n{row}\n", **{side: path})


def test_a_matched_value_stays_in_its_folder(voxloom):
    voxloom.put("in/x...npy", "")
    voxloom.put("masks/y/a.npy", "")
    errors = voxloom.check("inputs: {a: 'in/x*', b: 'masks/*/a.npy'}")
    assert "leads to another folder" in errors
