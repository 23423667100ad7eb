"""seeds.py COMMAND FOLDER TARGET... writes each target's first inputs and its dictionary."""

import re
import shutil
import sys
import tempfile
from pathlib import Path

import host_seeds
import image_seeds

ROOT = Path(__file__).parents[2]

# What makes a target's seeds, and the folders whose string literals are its dictionary.
TARGETS = {
    "expression": (host_seeds.expression, ["framework/expr"]),
    "pipeline": (host_seeds.pipeline, ["framework/pipeline", "framework/yaml", "plugins/ops"]),
    "items": (host_seeds.items, ["framework/batch", "framework/files"]),
    "records": (
        host_seeds.records,
        ["framework/api", "framework/device", "framework/plugin", "plugins/ops/geometry"],
    ),
    "tiff": (image_seeds.tiff, ["plugins/formats/tiff", "plugins/formats/storage"]),
    "zarr": (image_seeds.zarr_arrays, ["plugins/formats/zarr"]),
    "headers": (image_seeds.headers, ["plugins/formats/itk", "plugins/formats/itk_more"]),
    "dicom": (image_seeds.dicom, ["plugins/formats/dicom"]),
}
EXTREMES = [0, -1, 65535, 2**31 - 1, 2**31, 2**32, 2**63 - 1, -(2**63), 1e-320, 1e308, "nan", "inf"]


def as_bytes(text):
    return text if isinstance(text, bytes) else text.encode()


def packed(seed):
    """A seed is its bytes, or a list of parts, each a name and bytes."""
    if not isinstance(seed, list):
        return as_bytes(seed)
    return b"\n".join(b"==> %s\n%s" % (name.encode(), as_bytes(part)) for name, part in seed)


def words_in(folders):
    words = {str(number) for number in EXTREMES} | {"../"}
    for folder in folders:
        for source in (ROOT / folder).rglob("*.?pp"):
            text = re.sub(r"#include.*", "", source.read_text())
            words.update(re.findall(r'"([\w.=<>!*/%+-]{2,28})"', text, re.ASCII))
    return sorted(words)


def main(command, folder, *targets):
    for target in targets:
        make, sources = TARGETS[target]
        seeds = Path(folder, target, "seeds")
        shutil.rmtree(seeds, ignore_errors=True)
        seeds.mkdir(parents=True)
        with tempfile.TemporaryDirectory() as scratch:
            for number, seed in enumerate(make(command, Path(scratch))):
                (seeds / str(number)).write_bytes(packed(seed))
        (seeds.parent / "words").write_text("".join(f'"{word}"\n' for word in words_in(sources)))


if __name__ == "__main__":
    main(*sys.argv[1:])
