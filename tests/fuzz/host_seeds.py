"""First inputs for the host's parsers. Each target's source says what its parts mean."""

import json
import struct
import subprocess
from pathlib import Path


def expression(command, scratch):
    yield "d = a - b  # a local\nwhere(0 < d <= 5 and not j, d[1, -1] ** 2, -c % 3) * $gain"
    yield "min(g, h, 1e3) != clamp(uint8(i), -5, 300) or isnan(atan2(x, y[0, 1]) / s);"
    yield "max(h, 18446744073709551615) >= round(floor(pi) + sqrt(abs(e))) == (g < h)"
    yield [
        ("code", "twice(sq, dx(a))"),
        ("sq(v)", "v * v"),
        ("twice(f, v)", "f(f(v))"),
        ("dx(v)", "v[1, 0] - v[-1, 0]"),
    ]


def pipeline(command, scratch):
    for example in sorted((Path(__file__).parents[2] / "apps/examples").glob("*.yaml")):
        yield example.read_bytes()
    yield """version: 1
#-p blur={x: 1um, y: 2}
params: {blur: 0.5um, both: [$blur, $blur, 1], plate: p}
functions: {"sq(v)": "v * v"}
manifest: items.csv
inputs: {a: "$plate/{well}.tif", b: }
steps:
  - &first {op: gaussian, sigma: $blur, device: cpu}
  - {<<: *first, id: wide, in: [a], sigma: [1, 200nm, .5], type: uint8}
  - op: expr
    code: |
      sq(wide - b)
outputs: {wide: 'out.tif#compression=lzw'}
"""
    listing = subprocess.run([command, "ops", "--json"], capture_output=True, check=True).stdout
    for operation in json.loads(listing):
        values = "".join(
            f", {each['name']}: {2 if each['default'] is None else json.dumps(each['default'])}"
            for each in operation["params"]
        )
        for inputs in ("a", "[a, a]"):
            yield f"inputs: {{a: }}\nsteps: [{{op: {operation['name']}, in: {inputs}{values}}}]"


def items(command, scratch):
    def seed(paths, *files):
        return [("paths", paths.replace(" ", "\n")), *((name, "x") for name in files)]

    yield seed("{w}_{n}.tif m/{w}.png {w}/{n}.tif", "a_1.tif", "a_2.TIF", "m/a.png")
    yield seed("r/* m/*.png#level=1,a=b .{stem}/a.tif", "r/a.nii.gz", "r/.b", "m/a.png")
    yield seed("{w}_z%03d.tif b.tif {w}{stem}.tif", "a_z001.tif", "a_z002.tif", "b.tif")
    sheets = [
        'well,a,blur\nA1,d\\a.tif,0.5um\n"B""2",b.tif,"[1, 2]"\n',
        "\ufeffsep=;\r\nWell;A;blur\r\nA1;a.tif;1,500\r\n\r\nB2;b.tif;1,5 \u00b5m\r\n",
        "well\ta\nA1\ta.tif\n".encode("utf-16"),
    ]
    for sheet in sheets:
        yield [*seed("a.tif {well}/b.tif {well}/c.tif"), ("items.csv", sheet)]


def records(command, scratch):
    def text(letters):
        return struct.pack("q", len(letters)) + letters + bytes(-len(letters) % 8)

    numbers = text(b"area") + struct.pack("qqdd", -1, 2, 1.5, 2.5)
    table = struct.pack("q", 2) + numbers + text(b"name") + struct.pack("q", 2) + text(b"a") * 2
    yield [("record", table)]
    yield [("record", table + bytes(8))]
    yield [("record", text(text(b"absent\n") + text(b"../b")) * 2 + table)]
    events = [(0, b""), (1, struct.pack("q", 1) + text(b"a")), (4, bytes(32) + table), (2, b"")]
    entries = (text(struct.pack("qq", event, 0) + text(details)) for event, details in events)
    yield [("journal", b"".join(entries))]
    kinds = {"Affine": 12, "Euler3D": 6, "Similarity3D": 7, "ScaleSkewVersor3D": 15, "Euler2D": 3}
    for kind, count in kinds.items():
        part = f"{kind}Transform_double_3_3\nParameters:{' 0.5' * count}\nFixedParameters: 1 2 3"
        start = "#Insight Transform File V1.0\nTransform: CompositeTransform_double_3_3"
        yield [("transform", f"{start}\nTransform: {part}")]
    yield [("entry", "voxloom entry 1 3\nkeycbf29ce484222325")]
    yield [("manifest", "manifest 1\nplugin a\nbackend b native\nformat c .c .d\noperation e\n")]
    header = b"\x7fELF\2\1\1" + bytes(25) + struct.pack("qq4xhhh6x", 64, 0, 64, 56, 2)
    segments = b"".join(
        struct.pack("ii6q", kind, 0, start, start, 0, 48, 48, 8)
        for kind, start in ((1, 224), (2, 176))
    )
    yield [("library", header + segments + struct.pack("6q48s", 5, 224, 1, 1, 0, 0, b"\0libc.so"))]
    yield [("settings", "device: cpu\nmemory: 1.5G\nthreads: 3\nscratch_dir: a\nthreading: tbb\n")]
    for selector in ("auto, cpu:0", "all,gpu", "uuid:GPU-12-ab", "cpu:amd"):
        yield [("selector", selector), ("size", "64 MiB")]
