"""Today's ABI headers against those of version 1, and against its layout on 64-bit machines."""

import os
import re
import subprocess
from pathlib import Path

import pytest

FROZEN = Path(__file__).parent / "version-1"
CURRENT = Path(__file__).parents[2] / "sdk" / "include"
STRUCT = re.compile(r"typedef struct (\w+) \{(.*?)\} \1;")


def code_in(folder):
    text = "\n".join(path.read_text() for path in sorted(folder.glob("voxloom/abi/*.h")))
    return re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)


def structs_in(folder):
    """The members of each, as they are declared."""
    code = re.sub(r"\s+", " ", code_in(folder))
    members = re.compile(r"(?:[^;{]|\{.*?\})+;")
    return {name: [m.strip() for m in members.findall(body)] for name, body in STRUCT.findall(code)}


def name_of(member):
    return (re.search(r"\(\*(\w+)\)", member) or re.search(r"(\w+)(\[\w+\])?;$", member))[1]


def layout():
    """For each struct, its size and the offsets of its members."""
    lines = (line.split() for line in (FROZEN / "layout.txt").read_text().splitlines())
    return {name: (size, dict(f.split("@") for f in fields)) for name, size, *fields in lines}


def complaints_about(conditions, folder):
    source = "#include <voxloom/abi.h>\n"
    source += "".join(f'_Static_assert({each}, "{each}");\n' for each in conditions)
    command = [os.environ.get("CC", "cc"), "-fsyntax-only", f"-I{folder}", "-xc", "-"]
    return subprocess.run(command, input=source, text=True, capture_output=True).stderr


@pytest.mark.parametrize("folder", [FROZEN / "include", CURRENT])
def test_members_keep_their_offsets(folder):
    assert set(layout()) == set(structs_in(FROZEN / "include"))
    conditions = [
        f"offsetof({name}, {member}) == {offset}"
        for name, (_, offsets) in layout().items()
        for member, offset in offsets.items()
    ]
    assert complaints_about(conditions, folder) == ""


def test_structs_grow_only_past_their_old_size():
    """A member in the old padding would seem present in an old plugin's struct."""
    current = structs_in(CURRENT)
    conditions = []
    for name, members in structs_in(FROZEN / "include").items():
        assert current[name][: len(members)] == members
        added = current[name][len(members) :]
        assert not added or members[0] == "uint32_t size;", f"{name} has no size, and cannot grow"
        size = layout()[name][0]
        conditions += [f"offsetof({name}, {name_of(member)}) >= {size}" for member in added]
        conditions += [f"sizeof({name}) {'>' if added else '=='} {size}"]
    assert complaints_about(conditions, CURRENT) == ""


def test_constants_names_and_function_types_stay():
    def declarations_in(folder):
        code = code_in(folder)
        found = re.findall(r'VX_\w+ = \d+|#define VX_\w+ ".*"|typedef [^{;]*;', code)
        return {re.sub(r"\s+", " ", each) for each in found}

    frozen = declarations_in(FROZEN / "include")
    assert "VX_FLOAT32 = 9" in frozen
    assert frozen - declarations_in(CURRENT) == set()
