"""The names that scripts and pipelines use. `python test_names.py` lists today's."""

import json
import os
import re
import subprocess
from pathlib import Path

import voxloom


def printed(*words):
    return subprocess.check_output([os.environ["VOXLOOM"], *words], text=True)


def parameter_names(parameter):
    """A default may not change, and a parameter may gain choices."""
    name = parameter["name"]
    default = "" if parameter["default"] is None else json.dumps(parameter["default"])
    choices = (f"{name}:{choice}" for choice in parameter["choices"])
    return [f"{name}={default}".replace(" ", ""), *choices]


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
    for name in voxloom.__all__:
        value = getattr(voxloom, name)
        members = vars(value) if isinstance(value, type) else ()
        names[f"python {name}"] = [member for member in members if not member.startswith("_")]
    return names


def test_no_name_of_version_1_is_gone():
    current = public_names()
    lines = (Path(__file__).parent / "version-1" / "names.txt").read_text().splitlines()
    assert len(lines) > 100
    for line in lines:
        owner, _, names = line.partition(":")
        assert set(names.split()) <= set(current[owner]), owner


if __name__ == "__main__":
    for owner, names in public_names().items():
        print(f"{owner}:", *names)
