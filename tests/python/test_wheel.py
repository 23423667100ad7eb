"""A wheel of what is already compiled, in a fresh environment outside the checkout."""

import json
import os
import pathlib
import shutil
import subprocess
import sys

import pytest

CHECKOUT = pathlib.Path(__file__).parents[2]


@pytest.fixture(scope="module")
def run(built, tmp_path_factory):
    """Runs a program of the environment."""
    folder = tmp_path_factory.mktemp("wheel")
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def run(program, *words):
        command = [folder / "venv" / "bin" / program, *words]
        ended = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
        assert ended.returncode == 0, ended.stdout + ended.stderr
        return ended.stdout

    settings = [
        "cmake.source-dir=tests/python/prebuilt",
        f"cmake.define.BUILT={built.parents[1]}",
        f"build-dir={folder / 'build'}",
    ]
    options = [
        "--no-build-isolation",
        "--no-deps",
        *(f"--config-settings={one}" for one in settings),
    ]
    run(sys.executable, "-m", "pip", "wheel", *options, CHECKOUT)
    run(sys.executable, "-m", "venv", "venv")
    run("pip", "install", "--no-compile", *folder.glob("voxloom-*.whl"), "scikit-build-core")
    return run


def test_it_has_every_plugin_and_needs_nothing_of_the_checkout(run, built):
    report = json.loads(run("voxloom", "env", "--json"))
    ours = built.parents[1] / "lib" / "voxloom"
    folder = pathlib.Path(report["plugins"][0]["file"]).parent
    assert "site-packages" in folder.parts
    assert sorted(os.listdir(folder)) == sorted(os.listdir(ours))
    assert (len(report["plugins"]), report["rejected_plugins"]) == (
        len(list(ours.glob("*.so"))),
        [],
    )
    printed = run(
        "python",
        "-c",
        "import importlib.metadata as m, numpy, voxloom as vx\n"
        "vx.write(vx.label(numpy.eye(3)), 'a.nrrd')\n"
        "print(numpy.asarray(vx.read('a.nrrd')).max(), vx.__version__ == m.version('voxloom'))\n"
        f"print({str(CHECKOUT)!r} in open('/proc/self/maps').read())\n"
        "print({'py.typed', '_catalogue.pyi'} <= {file.name for file in m.files('voxloom')})",
    )
    assert printed.split() == ["3", "True", "False", "True"]


def test_it_reads_dicom_through_its_own_decoder(run, tmp_path):
    import SimpleITK

    SimpleITK.WriteImage(SimpleITK.Image(5, 4, SimpleITK.sitkUInt16) + 7, tmp_path / "a.dcm")
    code = f"import voxloom; print(voxloom.read({str(tmp_path / 'a.dcm')!r})[...].sum())"
    assert run("python", "-c", code).split() == ["140"]


def test_pip_builds_a_plugin_package_against_it(run, tmp_path):
    source = shutil.copytree(CHECKOUT / "apps" / "examples" / "plugin", tmp_path / "plugin")
    run("pip", "install", "--no-build-isolation", "--no-deps", source)
    code = "import voxloom; print(voxloom.sharpen_edges([[0, 2, 0]], amount=1)[0, 1])"
    assert run("python", "-c", code).split() == ["6.0"]
    assert "sharpen_detail" in run("voxloom", "ops")
    run("voxloom", "plugin", "new", "mine")
    run("pip", "uninstall", "--yes", "voxloom-sharpen")
