"""Runs steps on arrays through the command, and compares results."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
COMMAND = os.path.abspath(os.environ.get("VOXLOOM", ROOT / "build/bin/voxloom"))
SEED = int(os.environ.get("VOXLOOM_TEST_SEED", "0"))
SHAPES = [(29, 43), (11, 17, 23)]


class Driver:
    """`steps` is a step or a list of them. Inputs are arrays or paths, and a lone step gets all."""

    def __init__(self, folder, device):
        self.folder = folder
        self.device = device

    def call(self, *words):
        words = [COMMAND, *map(str, words)]
        return subprocess.run(words, cwd=self.folder, capture_output=True, text=True)

    def attempt(self, command, steps, output, inputs, options):
        paths = {}
        for name, value in inputs.items():
            paths[name] = str(value) if isinstance(value, Path) else f"{name}.npy"
            if not isinstance(value, Path):
                np.save(self.folder / paths[name], value)
        steps = [{"in": list(inputs), **steps}] if isinstance(steps, dict) else steps
        steps = [*steps[:-1], {**steps[-1], "id": "result"}]
        pipeline = {"inputs": paths, "steps": steps, "outputs": {"result": output}}
        (self.folder / "pipeline.json").write_text(json.dumps(pipeline, indent=1))
        return self.call(command, "pipeline.json", "--device", self.device, *options)

    def file(self, steps, output, fallback=False, memory=None, **inputs):
        """The output's path. Without `fallback`, every step must run on the device."""
        options = [] if fallback else ["--no-fallback"]
        # The smallest tile of some operations grows with the threads.
        options += ["--memory", memory, "--threads", 2] if memory else []
        outcome = self.attempt("run", steps, output, inputs, options)
        assert outcome.returncode == 0, outcome.stderr
        return self.folder / output

    def image(self, steps, **inputs):
        return np.load(self.file(steps, "result.npy", **inputs))

    def table(self, steps, **inputs):
        """Columns by name."""
        lines = self.file(steps, "result.tsv", **inputs).read_text().splitlines()
        names = lines[0].split("\t")
        cells = np.array([line.split("\t") for line in lines[1:]], float).reshape(-1, len(names))
        return dict(zip(names, cells.T, strict=True))

    def refusal(self, steps, output="result.npy", **inputs):
        """The message with which the pipeline is refused before any work, at a step's position."""
        outcome = self.attempt("check", steps, output, inputs, [])
        assert outcome.returncode == 2 and "pipeline.json:" in outcome.stderr, outcome.stderr
        return outcome.stderr


def noise(shape, dtype=np.float32, low=0, high=200, seed=0):
    return np.random.default_rng([SEED, seed]).uniform(low, high, shape).astype(dtype)


def assert_agrees(actual, expected, tolerance=None):
    """Of one type and shape; integers exactly, and floats within a share of the largest value."""
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    if tolerance is None:
        tolerance = {"float32": 1e-4, "float64": 1e-10}.get(expected.dtype.name, 0)
    if tolerance == 0:
        np.testing.assert_array_equal(actual, expected)
    else:
        largest = np.abs(expected[np.isfinite(expected)]).max(initial=0)
        np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * largest)
