"""Headers that promise more than their files hold."""

import bz2
import gzip
import json
import os
import struct
import zlib

import numpy as np
import pydicom
import pytest
import tifffile
from text_headers import SIDE, metaimage, nrrd

FEW = bytes(64)


def png_chunk(kind, contents):
    check = zlib.crc32(kind + contents)
    return struct.pack(">I", len(contents)) + kind + contents + struct.pack(">I", check)


def vtk(notation):
    return (
        f"# vtk DataFile Version 3.0\na\n{notation}\nDATASET STRUCTURED_POINTS\n"
        f"DIMENSIONS {SIDE} {SIDE} 1\nPOINT_DATA 1\nSCALARS a float 1\n"
        "LOOKUP_TABLE default\n1 2 3 4"
    )


NIFTI = struct.pack("<i8shh8q", 540, b"n+2\0\r\n\x1a\n", 2, 8, 2, SIDE, SIDE, 1, 1, 1, 1, 1)
SHORT_FILES = {
    "a.nii": NIFTI.ljust(600, b"\0"),
    "a.nii.gz": gzip.compress(NIFTI.ljust(600, b"\0")),
    "raw.nrrd": nrrd("raw") + FEW,
    "gzip.nrrd": nrrd("gzip") + gzip.compress(FEW),
    "bzip2.nrrd": nrrd("bzip2") + bz2.compress(FEW),
    "text.nrrd": nrrd("text") + b"1 2 3",
    "hex.nrrd": nrrd("hex") + b"0102",
    "list.nhdr": nrrd("raw", "data file: LIST\na.npy\na.npy\n", f"{SIDE} {SIDE} 2"),
    "skip.nrrd": nrrd("raw", f"byte skip: {2**63 - 1}\n", "1") + FEW,
    "lines.nrrd": nrrd("raw", f"line skip: {2**63 - 1}\n", "1") + FEW,
    "raw.mha": metaimage() + FEW,
    "wrapping.mha": metaimage(sizes=f"{2**32 + 1} 1") + FEW,
    "zlib.mha": metaimage("CompressedData = True\n") + zlib.compress(FEW),
    "skip.mha": metaimage(f"HeaderSize = {2**63 - 1}\n", "1 1") + FEW,
    "b.npy": b"\x93NUMPY\1\0\x40\0"
    + b"{'descr':'|u1','fortran_order':False,'shape':(%d,%d)}" % (SIDE, SIDE)
    + FEW,
    "a.png": b"\x89PNG\r\n\x1a\n"
    + png_chunk(b"IHDR", struct.pack(">IIB4x", SIDE, SIDE, 8))
    + png_chunk(b"IDAT", zlib.compress(FEW))
    + png_chunk(b"IEND", b""),
    "chunk.png": b"\x89PNG\r\n\x1a\n"
    + png_chunk(b"IHDR", struct.pack(">IIB4x", 4, 3, 8))
    + struct.pack(">I4s", 2**31 - 2, b"sCAL")
    + FEW,
    "text.vtk": vtk("ASCII"),
    "binary.vtk": vtk("BINARY"),
}


@pytest.mark.parametrize("name", SHORT_FILES)
def test_a_short_file(voxloom, name):
    assert "cut short" in voxloom.read_error(voxloom.put(name, SHORT_FILES[name]))


@pytest.mark.parametrize(
    "name, layout", [("b.jpg", ">HH"), ("b.bmp", "<II"), ("b.gipl", ">HH"), ("b.mrc", "<II")]
)
def test_lengths_that_were_changed(voxloom, name, layout):
    np.save(voxloom.folder / "b.npy", np.ones((3, 4), "int16" if name == "b.mrc" else "uint8"))
    voxloom.call(0, "convert", "b.npy", name)
    sound = (voxloom.folder / name).read_bytes()
    lengths = struct.pack(layout, *((3, 4) if name == "b.jpg" else (4, 3)))
    voxloom.put(name, sound.replace(lengths, struct.pack(layout, SIDE, SIDE), 1))
    assert "cut short" in voxloom.read_error(name)


@pytest.mark.parametrize(
    "name",
    [
        "zlib.tif",
        "lzma.tif",
        "b.tif#compression=lzw",
        "b.tif#compression=zstd",
        "b.zarr#chunk=4000,levels=1",
        "b.png",
        "b.jpg",
        "b.nrrd",
    ],
)
def test_a_blank_image_is_not_taken_for_a_short_file(voxloom, name):
    blank = np.zeros((4000, 4000), "uint8")
    if name == "b.nrrd":
        voxloom.put(name, nrrd("bzip2", sizes="4000 4000") + bz2.compress(blank))
    elif name.startswith("b."):
        np.save(voxloom.folder / "b.npy", blank)
        voxloom.call(0, "convert", "b.npy", name)
    else:
        tifffile.imwrite(voxloom.folder / name, blank, compression=name[:4], rowsperstrip=4000)
    assert np.array_equal(voxloom.read(name.split("#")[0]), blank)


def changed_tiff(voxloom, tags, **options):
    tifffile.imwrite(voxloom.folder / "a.tif", np.ones((16, 16), "uint8"), metadata=None, **options)
    with tifffile.TiffFile(voxloom.folder / "a.tif", mode="r+") as file:
        for name, value in tags.items():
            file.pages[0].tags[name].overwrite(value)
    return "a.tif"


@pytest.mark.parametrize(
    "scheme, message",
    [*((scheme, "cut short") for scheme in (1, 5, 7, 8, 32773, 34925, 50000)), (4, "256 MiB")],
)
@pytest.mark.parametrize(
    "lengths, options",
    [
        (["ImageWidth", "ImageLength", "RowsPerStrip"], {}),
        (["TileWidth", "TileLength"], {"tile": (16, 16)}),
    ],
)
def test_tiff_blocks(voxloom, scheme, message, lengths, options):
    tags = {"Compression": scheme, **dict.fromkeys(lengths, SIDE * 4)}
    assert message in voxloom.read_error(changed_tiff(voxloom, tags, **options))


@pytest.mark.parametrize(
    "description",
    [
        "ImageJ=1\nimages=1000000000\nslices=1000000000",
        '{"shape": [1000000000, 16, 16], "truncated": true}',
        '<OME><Image><Pixels DimensionOrder="XYZCT" SizeX="16" SizeY="16" SizeZ="1000000000"/>'
        "</Image></OME>",
    ],
)
def test_tiff_descriptions(voxloom, description):
    assert "cut short" in voxloom.read_error(changed_tiff(voxloom, {}, description=description))


def test_tiff_pages_that_share_a_long_description(voxloom):
    text = b'{"shape": [1]}'.ljust(10**6)
    entries = [
        (256, 4, 1, 1),
        (257, 4, 1, 1),
        (258, 3, 1, 8),
        (270, 2, len(text), 8),
        (273, 4, 1, 8),
        (279, 4, 1, 1),
    ]
    page = struct.pack("<H", len(entries)) + b"".join(struct.pack("<HHII", *e) for e in entries)
    starts = [8 + len(text) + number * (len(page) + 4) for number in range(2000)]
    pages = b"".join(page + struct.pack("<I", start) for start in [*starts[1:], 0])
    voxloom.put("a.tif", b"II*\0" + struct.pack("<I", starts[0]) + text + pages)
    assert "describe more than" in voxloom.read_error("a.tif")


def zarr(voxloom, side=4, chunk=FEW, **changes):
    array = {
        "zarr_format": 2,
        "shape": [side] * 2,
        "chunks": [side] * 2,
        "dtype": "|u1",
        "order": "C",
        **changes,
    }
    voxloom.put("a.zarr/.zarray", json.dumps(array))
    voxloom.put("a.zarr/0.0", chunk)
    return "a.zarr"


@pytest.mark.parametrize(
    "codec, chunk",
    [
        (None, FEW),
        ("zlib", zlib.compress(FEW)),
        ("zstd", b"\x28\xb5\x2f\xfd" + FEW),
        ("blosc", struct.pack("<4B3I", 2, 1, 0, 1, 16 * 10**8, 1 << 20, 80) + FEW),
    ],
)
def test_zarr_chunks(voxloom, codec, chunk):
    name = zarr(voxloom, 40_000, chunk, compressor=codec and {"id": codec})
    assert "chunk a.zarr/0.0" in voxloom.read_error(name)


@pytest.mark.parametrize("file, message", [("0.0", "metadata promises"), (".zarray", "256 MiB")])
def test_zarr_files_that_are_too_long(voxloom, file, message):
    zarr(voxloom)
    os.truncate(voxloom.folder / "a.zarr" / file, 10**10)
    assert message in voxloom.read_error("a.zarr")


def test_a_huge_zarr_array_needs_some_chunks(voxloom):
    assert "1 of the 909 files" in voxloom.read_error(
        zarr(voxloom, shape=[10**5] * 3, chunks=[1000] * 3)
    )
    assert "1 of the 149 files" in voxloom.read_error(
        zarr(voxloom, shape=[10**5] * 2, chunks=[1, 1])
    )
    for number in range(149):
        voxloom.put(f"a.zarr/0.{number}", "x")
    voxloom.call(0, "info", "a.zarr")


def test_zarr_metadata(voxloom):
    assert "16 codecs" in voxloom.read_error(zarr(voxloom, filters=[{"id": "zlib"}] * 17))
    voxloom.put("a.zarr/.zattrs", "[" * 10**7)
    assert "nested more than 64" in voxloom.read_error("a.zarr")
    zarr(voxloom, chunk=bytes(16))
    voxloom.put("a.zarr/.zattrs", json.dumps({'"NaN': [{"a": float("nan")}] * 500_000}))
    assert voxloom.read("a.zarr").shape == (4, 4)


def test_zarr_groups_in_a_circle(voxloom):
    voxloom.put("a.zarr/.zgroup", "{}")
    for number in range(50):
        (voxloom.folder / f"a.zarr/{number}").symlink_to(".")
    assert "holds no image" in voxloom.read_error("a.zarr")


def test_ome_xml_that_is_too_long(voxloom):
    os.truncate(voxloom.folder / voxloom.put("a.companion.ome", "<OME>"), 10**10)
    assert "256 MiB" in voxloom.read_error("a.companion.ome")


@pytest.mark.parametrize(
    "syntax, frames, message",
    [
        ("1.2.840.10008.1.2.1", 1, "cut short"),
        ("1.2.840.10008.1.2.1.99", 1, "cut short"),
        ("1.2.840.10008.1.2.5", 1, "cut short"),
        ("1.2.840.10008.1.2.4.50", 1, "not what its header promises"),
        ("1.2.840.10008.1.2.1", 10**9, "the limit is 1000000"),
    ],
)
def test_dicom(voxloom, syntax, frames, message):
    voxloom.call(0, "convert", "a.npy", "a.jpg")
    image = pydicom.Dataset()
    image.SOPClassUID = pydicom.uid.CTImageStorage
    image.SOPInstanceUID = image.SeriesInstanceUID = "1.2"
    image.Rows = image.Columns = SIDE
    image.BitsAllocated = 8
    image.NumberOfFrames = frames
    image.file_meta = pydicom.dataset.FileMetaDataset()
    image.file_meta.TransferSyntaxUID = syntax
    jpeg = pydicom.encaps.encapsulate([(voxloom.folder / "a.jpg").read_bytes()])
    image.PixelData = jpeg if pydicom.uid.UID(syntax).is_encapsulated else FEW
    image.save_as(voxloom.folder / "a.dcm", enforce_file_format=True)
    assert message in voxloom.read_error("a.dcm")
