"""Times whole runs under `--device auto` and on fixed devices, for light to heavy jobs."""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

BALL = {"op": "median", "shape": "ball"}
# The side of a cube of uint16 noise, and a step. The time on a CPU grows down the list.
JOBS = [
    (64, {"op": "gaussian", "sigma": 2}),
    (512, {"op": "gaussian", "sigma": 8}),
    (256, {"op": "bilateral", "sigma": 1, "range_sigma": 400}),
    (512, BALL | {"radius": 3}),
    (384, {"op": "vesselness", "sigmas": [1, 2, 3]}),
    (384, {"op": "anisotropic_diffusion", "iterations": 10, "conductance": 1, "time_step": 0.05}),
    (448, {"op": "bilateral", "sigma": 1, "range_sigma": 400}),
    (512, {"op": "non_local_means", "h": 400, "patch_radius": 1, "search_radius": 2}),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--voxloom", default="voxloom", help="the command")
    parser.add_argument("--devices", nargs="+", default=["cpu", "gpu"], help="the fixed choices")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        pipeline, source = Path(folder, "job.yaml"), Path(folder, "in.npy")

        def seconds_on(device):
            start = time.perf_counter()
            subprocess.run([options.voxloom, "run", pipeline, "-q", "--device", device], check=True)
            return time.perf_counter() - start

        for side, step in JOBS:
            np.save(source, np.random.default_rng(1).integers(0, 4096, (side,) * 3, np.uint16))
            sections = {"inputs": {"image": "in.npy"}, "outputs": {"result": "out.npy"}}
            pipeline.write_text(json.dumps(sections | {"steps": [step | {"id": "result"}]}))
            # A GPU's first run compiles.
            times = {
                device: min(seconds_on(device) for _ in range(1 if device == "cpu" else 2))
                for device in options.devices
            }
            auto = seconds_on("auto")
            listed = ", ".join(f"{device} {seconds:.2f} s" for device, seconds in times.items())
            ratio = auto / min(times.values())
            print(
                f"{step['op']:22} {side}^3: {listed}, auto {auto:.2f} s, {ratio:.2f}x", flush=True
            )


if __name__ == "__main__":
    main()
