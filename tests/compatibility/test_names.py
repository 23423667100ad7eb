"""The names that scripts and pipelines use. `python test_names.py` lists today's."""

import dataclasses
import inspect
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import voxloom
import voxloom.cluster


def printed(*words):
    return subprocess.check_output([os.environ["VOXLOOM"], *words], text=True)


def parameter_names(parameter):
    """A default may not change, and a parameter may gain choices."""
    name = parameter["name"]
    default = "" if parameter["default"] is None else json.dumps(parameter["default"])
    choices = (f"{name}:{choice}" for choice in parameter["choices"])
    return [f"{name}={default}".replace(" ", ""), *choices]


def argument_names(function):
    """With the place of each that needs no name, and its default."""
    for place, one in enumerate(inspect.signature(function).parameters.values()):
        name = "" if one.kind in (one.POSITIONAL_ONLY, one.VAR_POSITIONAL) else one.name
        if one.kind not in (one.VAR_KEYWORD, one.VAR_POSITIONAL) and name != "self":
            before = "" if one.kind == one.KEYWORD_ONLY else f"{place}:"
            yield before + name + ("" if one.default is one.empty else f"={one.default!r}")


def python_names(owner, value):
    if not isinstance(value, type):
        return {owner: list(argument_names(value))}
    if issubclass(value, Exception):
        return {owner: [base.__name__ for base in value.__bases__]}
    members = [member for member in dir(value) if not member.startswith("_")]
    names = {owner: members}
    if dataclasses.is_dataclass(value):
        members += [field.name for field in dataclasses.fields(value)]
    elif value is not voxloom.Plan:
        names[f"{owner}()"] = list(argument_names(value))
    for member in members:
        method = getattr(value, member, None)
        if inspect.isfunction(method) and (arguments := list(argument_names(method))):
            names[f"{owner}.{member}"] = arguments
    return names


def keys_in(value, owner, names):
    """Those of an object, and of the objects in its lists; deeper objects hold users' names."""
    if isinstance(value, list):
        for each in value:
            keys_in(each, owner, names)
    elif isinstance(value, dict):
        names[owner] = sorted({*names.get(owner, []), *value})
        for key, member in value.items():
            if isinstance(member, list):
                keys_in(member, f"{owner}.{key}", names)


def json_names():
    names = {}
    batch = Path(__file__).parent / "version-1" / "batch"
    with tempfile.TemporaryDirectory() as folder:
        pipeline = shutil.copytree(batch, Path(folder) / "batch") / "plate.yaml"
        for command, *words in (
            ("run", pipeline, "--profile"),
            ("check", pipeline),
            ("explain", pipeline),
            ("bench", pipeline, "--repeat", "1"),
            ("info", batch / "a1.npy"),
            ("devices",),
            ("ops",),
            ("formats",),
            ("plugin", "list"),
        ):
            text = printed(command, *words, "--json", "--quiet", "--device", "cpu")
            keys_in(json.loads(text), f"json {command}", names)
    report = json.loads(printed("env", "--json"))
    names["json env"] = sorted(report)
    names["settings"] = sorted({setting["name"] for setting in report["settings"]})
    return names


def format_names():
    abilities = ("reads_images", "writes_images", "writes_tables")
    return {
        f"format {one['name']}": one["extensions"]
        + [ability for ability in abilities if one[ability]]
        + [f"{side}:{name}" for side in ("read", "write") for name in one[f"{side}_options"]]
        for one in json.loads(printed("formats", "--json"))
    }


def public_names():
    """Each thing that has a name, with the names within it."""
    names = {}
    for op in json.loads(printed("ops", "--json")):
        ports = [
            f"{side}{place}:{port['name']}"
            for side in ("inputs", "outputs")
            for place, port in enumerate(op[side])
        ]
        names[f"operation {op['name']}"] = sum(map(parameter_names, op["params"]), ports)
    for command in re.findall(r"^  ((?:plugin )?[a-z]+) ", printed("--help"), re.MULTILINE):
        options = re.findall(
            r"^  (?:(-\w) \[ )?(--[\w-]+)", printed(*command.split(), "--help"), re.MULTILINE
        )
        names[f"command {command}"] = [name for pair in options for name in pair if name]
    for module, prefix in ((voxloom, "python "), (voxloom.cluster, "python cluster.")):
        for name in module.__all__:
            names |= python_names(prefix + name, getattr(module, name))
    return names | format_names() | json_names()


def test_no_name_of_version_1_is_gone():
    current = public_names()
    lines = (Path(__file__).parent / "version-1" / "names.txt").read_text().splitlines()
    assert len(lines) > 100
    for line in lines:
        owner, _, names = line.partition(":")
        assert set(names.split()) <= set(current[owner]), owner


def test_the_command_and_the_package_state_one_version():
    project = (Path(__file__).parents[2] / "pyproject.toml").read_text()
    assert f'\nversion = "{voxloom.__version__}"' in project
    assert printed("--version").split() == ["voxloom", voxloom.__version__]
    assert int(voxloom.__version__.split(".")[0]) >= 1


if __name__ == "__main__":
    for owner, names in public_names().items():
        print(f"{owner}:", *names)
