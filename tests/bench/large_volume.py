"""Blurs, thresholds and labels a phantom of 2.5 billion voxels on a GPU, and checks it with CuPy.

It needs 26 GB in the temporary folder.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

import cupy
import numpy as np
from cupyx.scipy import ndimage

LEVEL = 1500
HALO = 8
# No nucleus crosses a multiple of 32 along z, so CuPy can label the volume in such slabs.
SLAB = 128
PIPELINE = {
    "inputs": {"image": "image.npy"},
    "steps": [
        {"id": "blurred", "op": "gaussian", "sigma": 2},
        {"op": "threshold", "lower": LEVEL},
        {"id": "labels", "op": "label"},
    ],
    "outputs": {"blurred": "blurred.npy", "labels": "labels.npy"},
}


def count_objects(folder):
    image, blurred, labels = (
        np.load(folder / f"{name}.npy", mmap_mode="r") for name in ("image", "blurred", "labels")
    )
    count = 0
    for first in range(0, len(image), SLAB):
        start = max(first - HALO, 0)
        padded = cupy.asarray(image[start : first + SLAB + HALO]).astype("float32")
        expected = ndimage.gaussian_filter(padded, 2, mode="nearest")[first - start :][:SLAB]
        ours = cupy.asarray(blurred[first : first + SLAB])
        assert abs(ours - expected).max() <= 1e-4 * expected.max(), f"the blur differs at {first}"
        objects, found = ndimage.label(ours >= LEVEL)
        numbered = cupy.where(objects > 0, objects + count, 0)
        same = cupy.array_equal(cupy.asarray(labels[first : first + SLAB]), numbered)
        assert same, f"the labels differ at {first}"
        count += found
    return count


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("devices", nargs="+", help="selectors")
    parser.add_argument("--voxloom", default="voxloom", help="the command")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def voxloom(*words):
            command = [options.voxloom, *words, "--no-fallback"]
            return subprocess.run(command, check=True, cwd=folder, stdout=subprocess.PIPE).stdout

        (folder / "large.yaml").write_text(json.dumps(PIPELINE))
        voxloom("apply", "phantom", "image.npy", "size=[1361,1363,1367]", "-d", options.devices[0])
        for device in options.devices:
            stages = json.loads(voxloom("explain", "large.yaml", "-d", device, "--json"))["stages"]
            start = time.perf_counter()
            voxloom("run", "large.yaml", "-d", device)
            seconds = time.perf_counter() - start
            plan = [(stage["device"], stage["tiles"]) for stage in stages]
            print(f"{count_objects(folder)} objects agree; {seconds:.1f} s; {plan}", flush=True)
            for output in PIPELINE["outputs"].values():
                (folder / output).unlink()


if __name__ == "__main__":
    main()
