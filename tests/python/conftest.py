import os
import pathlib
import subprocess
import sys
import textwrap

import numpy as np
import pytest


@pytest.fixture
def volume():
    return np.random.default_rng(1).integers(0, 4000, (9, 21, 34), np.uint16)


@pytest.fixture(scope="session")
def built():
    """The build folder of these tests."""
    return pathlib.Path(os.environ["VOXLOOM"]).parents[1] / "tests" / "python"


@pytest.fixture
def python(tmp_path):
    """Runs a script in a new interpreter, and gives what it printed."""

    def run(code, **variables):
        script = tmp_path / "script.py"
        script.write_text("import numpy as np, voxloom as vx\n" + textwrap.dedent(code))
        ended = subprocess.run(
            [sys.executable, script],
            cwd=tmp_path,
            env=os.environ | {name: str(value) for name, value in variables.items()},
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert (ended.returncode, ended.stderr) == (0, "")
        return ended.stdout.strip()

    return run
