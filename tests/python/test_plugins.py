"""Operations from pip packages, and type stubs."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest


@pytest.fixture
def search_path(built, tmp_path):
    """With a package that ships a plugin, as pip would leave it."""
    site = tmp_path / "site"
    shutil.copytree(built / "third_party", site / "shipping")
    (site / "shipping-1.0.dist-info").mkdir()
    (site / "shipping-1.0.dist-info" / "METADATA").write_text("Name: shipping\nVersion: 1.0\n")
    entries = "[voxloom.plugins]\nshipping = shipping\n"
    (site / "shipping-1.0.dist-info" / "entry_points.txt").write_text(entries)
    return f"{site}{os.pathsep}{os.environ['PYTHONPATH']}"


def test_a_packages_operations_are_functions(python, search_path):
    printed = python(
        """
        import inspect
        array = np.array([[1, 2, 3, 4]])
        print(inspect.signature(vx.split_at))
        parts = vx.split_at(array, from_=2)
        print(np.asarray(parts.below), np.asarray(parts.above))
        print(vx.width_of(array), np.asarray(vx.offset_by(array, vx.width_of(array))))
        print(vx.width_of(vx.Image(np.ones((2, 1, 3)), axes="cyx"))["value"])
        print(np.asarray(vx.operation("read")(array)), vx.env()["python"]["packages"]["shipping"])
        """,
        PYTHONPATH=search_path,
    )
    assert printed.splitlines() == [
        "(image: ImageLike, from_: float = 2.5, *, type: DTypeLike | None = None)"
        " -> tuple[Image, Image]",
        "[[1 0 0 0]] [[0 1 1 1]]",
        "4.0 [[5. 6. 7. 8.]]",
        "[3. 3.]",
        "[[-1. -2. -3. -4.]] 1.0",
    ]


def test_the_command_finds_them_and_survives_a_broken_entry(search_path, tmp_path):
    with open(tmp_path / "site" / "shipping-1.0.dist-info" / "entry_points.txt", "a") as entries:
        entries.write("broken = absent.plugins\n")
    ended = subprocess.run(
        [sys.executable, "-m", "voxloom", "ops", "split_at"],
        env=os.environ | {"PYTHONPATH": search_path},
        capture_output=True,
        text=True,
    )
    assert (ended.returncode, "The level." in ended.stdout) == (0, True)
    assert "skipped the plugins of the entry point 'broken'" in ended.stderr


def test_stubs_let_mypy_check_calls(search_path, tmp_path):
    import voxloom

    package = tmp_path / "copy" / "voxloom"
    ignored = shutil.ignore_patterns("bin", "lib", "*.so", "cluster")
    shutil.copytree(voxloom.__path__[0], package, ignore=ignored)
    assert "def gaussian(" in (package / "_catalogue.pyi").read_text()
    subprocess.run(
        [sys.executable, "-m", "voxloom.stubs", package / "_catalogue.pyi"],
        env=os.environ | {"PYTHONPATH": search_path},
        check=True,
    )
    lines = [
        "import voxloom",
        "smooth = voxloom.gaussian([1], sigma={'x': 10})",
        "size: int = voxloom.measure(voxloom.label(smooth * 2 > 1, 4)).columns.count('size')",
        "below, above = voxloom.split_at(smooth, from_=2)",
        "voxloom.gaussian(smooth, 1, border='mirrored')",
        "voxloom.gausian(smooth)",
    ]
    (package.parent / "use.py").write_text("\n".join(lines))
    checked = subprocess.run(
        [sys.executable, "-m", "mypy", "--ignore-missing-imports", "use.py"],
        cwd=package.parent,
        env=os.environ | {"PYTHONPATH": ""},
        capture_output=True,
        text=True,
    )
    places = [line.split(": ")[0] for line in checked.stdout.splitlines() if ": error" in line]
    assert places == ["use.py:5", "use.py:6"], checked.stdout


@pytest.mark.parametrize(
    "words", ["convert a.npy b.npy", "apply abs a.npy b.npy", "info a.npy", "devices", "ops"]
)
def test_a_plugin_that_exits_as_it_loads_fails_the_command(built, tmp_path, words):
    np.save(tmp_path / "a.npy", np.ones((3, 4), "uint8"))
    plugin = built / "faulty" / "exit_on_load.so"
    command = [os.environ["VOXLOOM"], *words.split(), "--plugin-path", plugin]
    ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ended.returncode == 1
    assert "a plugin exited with status 0" in ended.stderr
