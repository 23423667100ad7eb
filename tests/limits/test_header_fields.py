"""Fields of NRRD and MetaImage that name files, or that their usual readers mishandle."""

import bz2
import gzip
import os

import pytest
from text_headers import metaimage, nrrd


@pytest.mark.parametrize(
    "field, message",
    [
        ("data file: ../pipe", "outside its folder"),
        ("DataFile: sub/../../pipe", "outside its folder"),
        ("data file: LIST\n../pipe", "outside its folder"),
        ("data file: ../pipe%d 1 1 1", "outside its folder"),
        ("data file: own_pipe", "cut short"),
        ("data file: -", "data file"),
        ("data file: a%d%s%n 1 1 1", "no pattern"),
        ("data file: a%2000000000d 1 1 1", "no pattern"),
        ("data file: a%d 1 2000000000 1", "more than 100000 data files"),
        ("data file: a%d 1 2 1", "do not fit"),
        ("space origin: " + "x" * 5000, "over 800 bytes"),
        ("x" * 5000, "no field"),
    ],
    ids=lambda value: value[:30],
)
def test_nrrd_fields(voxloom, field, message):
    """To open one of the pipes would be to wait for ever."""
    voxloom.put("in/a.nhdr", nrrd("raw", field + "\n", "1 1"))
    for pipe in ("pipe", "pipe1", "in/own_pipe"):
        os.mkfifo(voxloom.folder / pipe)
    assert message in voxloom.read_error("in/a.nhdr")


@pytest.mark.parametrize(
    "encoding, encode",
    [
        ("raw", bytes),
        ("gzip", gzip.compress),
        ("bzip2", bz2.compress),
        ("hex", lambda row: row.hex(" ").encode()),
        ("text", lambda row: ", ".join(f"+{value}.0" for value in row).encode()),
    ],
)
@pytest.mark.parametrize("files", ["LIST\nb03\nb01", "b%02d 3 1 -2", "b%02d 3 0 -2 2"])
def test_nrrd_in_several_files(voxloom, encoding, encode, files):
    voxloom.put("b03", b"a line\n" + encode(b"-\1\2\3"[encoding in ("hex", "text") :]))
    voxloom.put("b01", b"\n" + encode(b"-\4\5\xff"[encoding in ("hex", "text") :]))
    skip = int(encoding not in ("hex", "text"))
    voxloom.put(
        "a.nhdr", nrrd(encoding, f"line skip: 1\nbyte skip: {skip}\ndata file: {files}", "3 2")
    )
    assert voxloom.read("a.nhdr").tolist() == [[1, 2, 3], [4, 5, 255]]


@pytest.mark.parametrize(
    "field",
    [
        "ElementMin = x",
        "ID = x",
        "Color = 1",
        "SequenceID = ",
        "Name = " + "x" * 9000,
        "x" * 900 + "=1",
    ],
    ids=lambda value: value[:20],
)
def test_metaimage_fields_that_are_not_used(voxloom, field):
    voxloom.put("a.mha", metaimage(field + "\n", "2 1") + b"\7\10")
    assert voxloom.read("a.mha").tolist() == [[7, 8]]
