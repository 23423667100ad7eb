"""First inputs for the formats: a part that names what to open, and then the files."""

import bz2
import gzip
import shutil
import struct
import subprocess

import numpy as np
import tifffile
import zarr

VOLUME = np.arange(2 * 3 * 4, dtype="uint16").reshape(2, 3, 4)


def taken(scratch, name):
    """The files of the folder, which is then emptied."""
    files = sorted(file for file in scratch.rglob("*") if file.is_file())
    seed = [(name, ""), *((str(file.relative_to(scratch)), file.read_bytes()) for file in files)]
    shutil.rmtree(scratch)
    scratch.mkdir()
    return seed


def converted(command, scratch, name, array=VOLUME):
    np.save(scratch / "source.npy", array)
    subprocess.run([command, "convert", "--quiet", "source.npy", name], cwd=scratch, check=True)
    (scratch / "source.npy").unlink()
    return taken(scratch, name.split("#")[0])


def tiff(command, scratch):
    def written(array, name="a.tif", **options):
        tifffile.imwrite(scratch / name.split("#")[0], array, **options)
        return taken(scratch, name)

    for name in ("a.tif", "a.ome.tif", "a.btf", "a.tif#compression=lzw", "a.tif#compression=zstd"):
        yield converted(command, scratch, name, np.stack([VOLUME] * 2))
    grey = {"photometric": "minisblack"}
    yield written(VOLUME, metadata={"axes": "TYX"}, byteorder=">", rowsperstrip=1, **grey)
    yield written(VOLUME, truncate=True, **grey)
    yield written(VOLUME, photometric="rgb", tile=(16, 16), compression="zlib")
    yield written(VOLUME.T.copy(), photometric="rgb", planarconfig="separate", metadata=None)
    yield written(VOLUME[0] > 3)
    calibration = {"unit": "um", "spacing": 2, "finterval": 3, "xorigin": 1, "axes": "ZYX"}
    yield written(VOLUME, imagej=True, resolution=(2, 2), metadata=calibration)
    lsm = struct.pack("<16x3i12x3d24xh22xd", 2, 1, 1, 1e-6, 1e-6, 2e-6, 0, 1)
    yield written(VOLUME, metadata=None, extratags=[(34412, 1, len(lsm), lsm, True)], **grey)
    for below in (0, 1):
        with tifffile.TiffWriter(scratch / "a.tif") as file:
            file.write(np.ones((4, 8), "uint8"), subifds=below, metadata=None)
            file.write(np.ones((2, 4), "uint8"), subfiletype=1, metadata=None)
        yield taken(scratch, "a.tif#level=1,series=0")
    description = """<OME UUID="u"><Image><Pixels DimensionOrder="XYZCT" SizeX="4" SizeY="3"
      SizeZ="2" SizeC="1" PhysicalSizeX="2" PhysicalSizeXUnit="nm" TimeIncrement="1">
      <TiffData IFD="0"><UUID FileName="a.tif">a</UUID></TiffData>
      <TiffData FirstZ="1" PlaneCount="1"><UUID FileName="b.tif">b</UUID></TiffData>
      <Plane TheZ="0" PositionX="1" PositionXUnit="mm"/></Pixels></Image></OME>"""
    pointer = '<OME UUID="a"><BinaryOnly MetadataFile="a.companion.ome"/></OME>'
    for name in ("a.companion.ome", "a.tif"):
        (scratch / "a.companion.ome").write_text(description)
        tifffile.imwrite(scratch / "a.tif", VOLUME[0], description=pointer, metadata=None)
        tifffile.imwrite(scratch / "b.tif", VOLUME[1], metadata=None)
        yield taken(scratch, name)


def zarr_arrays(command, scratch):
    for version in ("0.4", "0.5"):
        for compression in ("blosc", "zstd", "gzip", "none"):
            name = f"a.zarr#version={version},compression={compression},levels=1"
            yield converted(command, scratch, name)
    seed = converted(command, scratch, "a.zarr#levels=2,compression=none")
    yield [("a.zarr#level=1", ""), *seed[1:]]
    well = [(name.replace("a.zarr", "a.zarr/A/1"), part) for name, part in seed[1:]]
    yield [seed[0], ("a.zarr/.zattrs", '{"plate": {}}'), *well]
    for options in (
        {"zarr_format": 2, "order": "F", "dtype": ">f4", "fill_value": np.nan},
        {"shards": (2, 4, 4), "dtype": "int16", "dimension_names": list("tyx")},
        {"filters": [zarr.codecs.TransposeCodec(order=(2, 0, 1))], "dtype": "bool"},
    ):
        array = zarr.create_array(
            scratch / "a.zarr", shape=(2, 3, 4), chunks=(2, 2, 4), compressors=None, **options
        )
        array[:] = VOLUME
        seed = taken(scratch, "a.zarr")
        yield seed
        # Without checksums, a changed index of a shard is used.
        yield [
            (name, part.replace(b'"crc32c"', b'"bytes"') if "json" in name else part[:-4])
            for name, part in seed
        ]


def headers(command, scratch):
    for ending in (
        "npy",
        "nii",
        "nii.gz",
        "nrrd",
        "nhdr",
        "mha",
        "mhd",
        "gipl",
        "mrc",
        "vtk",
        "nrrd#compression=gzip",
        "mha#compression=gzip",
    ):
        yield converted(command, scratch, f"a.{ending}")
    for ending in ("nii", "nrrd", "mha"):
        yield converted(command, scratch, f"a.{ending}", VOLUME.reshape(2, 3, 1, 2, 2))
    for ending in ("png", "jpg", "bmp"):
        yield converted(command, scratch, f"a.{ending}", VOLUME[0].astype("uint8"))
        yield converted(command, scratch, f"a.{ending}", VOLUME.astype("uint8").reshape(3, 1, 2, 4))
    nifti = converted(command, scratch, "a.nii")[1][1]
    yield [("a.hdr", ""), ("a.hdr", nifti[:344] + b"ni1\0"), ("a.img", nifti)]
    version_2 = struct.pack("<i8shh8q", 540, b"n+2\0\r\n\x1a\n", 2, 8, 2, 3, 2, 1, 1, 1, 1, 1)
    yield [("a.nii", ""), ("a.nii", version_2.ljust(560, b"\0"))]
    nrrd = (
        b"NRRD0005\n# a\ntype: uchar\ndimension: 2\nsizes: 3 2\nspacings: 1 2\nk:=v\n"
        b'units: "um" "mm"\naxis mins: 0 1\ncenters: cell node\nlabels: "x" "time"\nencoding: '
    )
    for rest in (
        b"text\n\n1 2 3, 4 5 6",
        b"hex\n\n0102 03aaBBcc",
        b"bzip2\n\n" + bz2.compress(b"abcdef"),
        b"gzip\nline skip: 1\nbyte skip: 1\n\nx\n" + gzip.compress(b"-abcdef"),
        b"raw\nbyte skip: -1\ndata file: LIST\nb1\nb2\n",
        b"raw\ndata file: b%d 1 2 1 1\n",
    ):
        yield [("a.nrrd", ""), ("a.nrrd", nrrd + rest), ("b1", "abc"), ("b2", "defg")]
    vtk = (
        "# vtk DataFile Version 3.0\na\n{}\nDATASET STRUCTURED_POINTS\nFIELD f 1\nt 1 1 char\n7\n"
        "METADATA\nINFORMATION 0\n\nDIMENSIONS 2 1 1\nPOINT_DATA 2\n{}\n1 0.5 0 1 1 0\n"
    )
    for notation in ("ASCII", "BINARY"):
        for array in ("SCALARS a float 1", "COLOR_SCALARS a 3", "FIELD f 1\na 1 2 float"):
            yield [("a.vtk", ""), ("a.vtk", vtk.format(notation, array))]
    for bits, compression in ((1, 0), (4, 0), (32, 3)):
        header = struct.pack("<2s6i2hi20x", b"BM", 0, 0, 70, 56, 3, -2, 1, bits, compression)
        masks = struct.pack("<4I", 0xFF, 0xFF00, 0xFF0000, 0xFF000000)
        yield [("a.bmp", ""), ("a.bmp", header + masks + bytes(range(24)))]


def dicom(command, scratch):
    def number(tag, value):
        return (f"{tag} US", struct.pack("<H", value))

    def file(*more, samples=1, photometric="MONOCHROME2", syntax=""):
        return [
            ("file", syntax),
            ("0020000e", "1.2"),
            number("00280002", samples),
            ("00280004", photometric),
            number("00280010", 2),
            number("00280011", 2),
            number("00280100", 16),
            number("00280101", 12),
            number("00280103", 0),
            ("00280030", "1\\2"),
            ("7fe00010", bytes(range(24))),
            *more,
        ]

    def at(z, *more):
        return file(("00200032", f"0\\0\\{z}"), ("00200037", "1\\0\\0\\0\\1\\0"), *more)

    def frame(z):
        return [
            ("52009230 SQ", ""),
            ("00209113 SQ", ""),
            ("00200032", f"0\\0\\{z}"),
            ("end", ""),
            ("end", ""),
        ]

    yield at(0) + at(1, ("00281053", "2"), ("00281052", "-5")) + at(3)
    yield at(0, ("00180086", "1")) + at(0, ("00180086", "2"), ("00080008", "A\\P\\LOCALIZER"))
    yield at(0, ("00080022", "20200101"), ("00080032", "1200")) + at(0, ("00080032", "120001.5"))
    yield file(("00280008", "2"), *frame(0), *frame(2))
    yield at(0, ("00280008", "3"), ("3004000c", "0\\1\\2"), ("3004000e", "0.5"))
    yield file(
        ("00280008", "3"), ("00181065", "0\\5\\5"), number("00280100", 1), number("00280101", 1)
    )
    for photometric in ("YBR_FULL_422", "YBR_FULL"):
        yield file(number("00280006", 0), samples=3, photometric=photometric)
    segments = struct.pack("<3I52x", 2, 64, 66) + b"\xfd\1\3abcd"
    yield file(("00280008", "2"), ("fragment", segments), ("fragment", segments), syntax="rle")
