import os
import resource
import subprocess

import numpy as np
import pytest


def restrict():
    resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
    # Not a measure of speed: it turns work without end into a failure.
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


class Capped:
    """The command in a folder of its own, with 1 GB of address space."""

    def __init__(self, folder):
        self.folder = folder
        np.save(folder / "a.npy", np.ones((3, 4), "uint8"))

    def put(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return name

    def call(self, status, *arguments):
        """Gives what it printed to stderr."""
        outcome = subprocess.run(
            [os.environ["VOXLOOM"], *arguments, "--device", "cpu", "--threads", "2"],
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            preexec_fn=restrict,
            timeout=300,
        )
        assert outcome.returncode == status, outcome.stderr[:1000]
        assert len(outcome.stderr) < 10_000
        return outcome.stderr

    def check(self, pipeline, status=2):
        return self.call(status, "check", self.put("p.yaml", pipeline))

    def read(self, name):
        """The pixels, which must come without a word."""
        assert self.call(0, "convert", name, "out.npy") == ""
        return np.load(self.folder / "out.npy")

    def read_error(self, name):
        errors = self.call(1, "convert", name, "out.npy")
        assert errors.startswith("voxloom: cannot read ") and errors.count("\n") == 1, errors
        assert not (self.folder / "out.npy").exists()
        return errors


@pytest.fixture
def voxloom(tmp_path):
    return Capped(tmp_path)
