"""Pipelines and expressions past each limit of docs/limits.md, and some just within."""

import numpy as np
import pytest

START = "inputs: {a: a.npy}\n"


def steps(step, count=1):
    return START + "steps:\n" + f"- {step}\n" * count


def code(text, count=1):
    return steps(f'{{op: expr, code: "{text}"}}', count)


def listed(item, count):
    return "[" + ",".join([item] * count) + "]"


def mapping(entry, count):
    return "".join(f"  {entry(number)}\n" for number in range(count))


def doubling(levels):
    return 'functions:\n  "f0(v)": v\n' + mapping(
        lambda n: f'"f{n + 1}(v)": "f{n}(v) + f{n}(v)"', levels
    )


PAST = {
    "bytes": (lambda: "#" * (5 << 20), "longer than 4.0 MiB"),
    "steps": (lambda: steps("{op: abs}", 10_001), "at most 10000 steps"),
    "nesting": (lambda: "a: " + "[" * 65 + "]" * 65, "nested more than 64"),
    "nested_blocks": (lambda: "- " * 1_000_000, "nested more than 64"),
    "open_brackets": (lambda: "[" * 4_000_000, "more than 500000 values"),
    "most_open_brackets": (lambda: "{" * 499_000, "nested more than 64"),
    "commas": (lambda: "[" + "," * 4_000_000 + "]", "more than 500000 values"),
    "nulls": (lambda: "-\n" * 2_000_000, "more than 500000 values"),
    "keys": (lambda: "params:\n" + mapping(lambda n: f"p{n}: 1", 10_001), "at most 10000 keys"),
    "aliases": (
        lambda: (
            "params:\n  a0: &a0 x\n"
            + mapping(lambda n: f"a{n + 1}: &a{n + 1} {listed(f'*a{n}', 9)}", 12)
        ),
        "more than 500000 values",
    ),
    "aliases_of_text": (
        lambda: f"params: {{a: &a {'x' * 10**6}, b: {listed('*a', 2000)}}}",
        "500000 values",
    ),
    "parameters": (
        lambda: (
            "params:\n  p0: 1\n"
            + mapping(lambda n: f"p{n + 1}: {listed(f'$p{n}', 9)}", 12)
            + steps("{op: rescale, range: $p12}")
        ),
        "expand to more than 500000",
    ),
    "parameters_of_text": (
        lambda: (
            f"params: {{p: {'1' * 10**6}}}\n"
            + steps(f"{{op: rescale, range: {listed('$p', 2000)}}}")
        ),
        "expand to more than 500000",
    ),
    "parameters_in_many_steps": (
        lambda: f"params: {{p: {listed('1', 50_000)}}}\n" + steps("{op: rescale, range: $p}", 5000),
        "expand to more than 500000",
    ),
    "chain": (
        lambda: (
            "params:\n" + mapping(lambda n: f"p{n}: $p{n + 1}", 40) + steps("{op: add, value: $p0}")
        ),
        "more than 32 deep",
    ),
    "path": (lambda: f"inputs: {{a: {'a' * 10**6}}}", "at most 4096 bytes"),
    "parameters_in_a_path": (
        lambda: f"params: {{p: {'a' * 10**6}}}\ninputs: {{a: {'$p' * 2000}}}",
        "at most 4096",
    ),
    "name": (lambda: steps(f"{{op: abs, id: {'a' * 10**6}}}"), "at most 256 bytes"),
    "long_suggestion": (
        lambda: f"params:\n  ? {'a' * 3_000_000}\n  : 1\n" + steps(f"{{op: ${'b' * 100}}}"),
        "'params' has no",
    ),
    "long_quotation": (lambda: steps(f"{{op: {'a' * 10**6}}}"), "unknown operation"),
    "brackets": (lambda: code("(" * 201 + "a" + ")" * 201), "nested more than 200"),
    "signs": (lambda: code("-" * 10**5 + "a"), "nested more than 200"),
    "operators": (lambda: code("a" + "+a" * 10**5), "more than 1000 operations deep"),
    "locals": (lambda: code("d=a;" * 10**5 + "d"), "more than 1000 operations deep"),
    "offset": (lambda: code("a[4097]"), "at most 4096"),
    "code": (lambda: code("max(a" + ",a" * 400_000 + ")" + " " * 300_000), "longer than 1 MiB"),
    "code_in_many_steps": (
        lambda: f"params: {{p: 'max(a{',a' * 100_000})'}}\n" + steps("{op: expr, code: $p}", 100),
        "longer than 1 MiB",
    ),
    "code_in_functions": (
        lambda: (
            f"functions:\n  g(v): &g max(v{',v' * 100_000})\n"
            + mapping(lambda n: f"f{n}(v): *g", 100)
        ),
        "longer than 1 MiB",
    ),
    "escapes": (lambda: code("\\x7a" * 10**6), "no input, step or local"),
    "function_parameters": (
        lambda: f"functions: {{? 'f({','.join(f'p{n}' for n in range(257))})': 1}}",
        "at most 256",
    ),
    "recursion": (lambda: "functions: {f(v): f(v)}\n" + code("f(a)"), "does one call itself"),
    "functions": (lambda: doubling(40) + code("f40(a)"), "200000 parts"),
    "functions_in_many_steps": (lambda: doubling(14) + code("f14(a)", 9000), "2000000 parts"),
    "radius": (lambda: steps("{op: dilate, radius: 1e9}"), "at most 16384"),
    "sigma": (lambda: steps("{op: gaussian, sigma: 1e9}"), "at most 4096"),
    "window": (lambda: steps("{op: median, radius: 16384}"), "at most 67108864"),
    "voxels": (lambda: steps("{op: pad, after: 1e9}"), "the limit is 4.5e+15"),
}

WITHIN = {
    "steps": lambda: steps("{op: add, value: 1}", 10_000),
    "composites": lambda: steps("{op: top_hat, radius: 1}", 10_000),
    "values": lambda: f"params: {{p: {listed('1', 490_000)}}}\n" + steps("{op: abs}"),
    "brackets": lambda: code("(" * 200 + "a" + ")" * 200),
    "code": lambda: code("max(a" + ",a" * 100_000 + ")", 4),
    "formulas": lambda: (
        f"params: {{p: {listed('1', 200_000)}}}\n"
        + steps("{op: measure}")
        + "- {op: filter_rows, code: count > 1}\n" * 200
    ),
}


@pytest.mark.parametrize("name", PAST)
def test_past_a_limit(voxloom, name):
    pipeline, message = PAST[name]
    errors = voxloom.check(pipeline())
    assert message in errors and "p.yaml" in errors


@pytest.mark.parametrize("name", WITHIN)
def test_within_the_limits(voxloom, name):
    assert voxloom.check(WITHIN[name](), 0) == ""


def test_a_result_of_absurd_size(voxloom):
    np.save(voxloom.folder / "v.npy", np.ones((4, 4, 4), "float32"))
    errors = voxloom.call(2, "apply", "resample", "v.npy", "o.zarr", "spacing=0.00001")
    assert "400000 x 400000 x 400000" in errors and "units" in errors
    assert sorted(path.name for path in voxloom.folder.iterdir()) == ["a.npy", "v.npy"]


def test_a_result_far_larger_than_the_disk(voxloom):
    np.save(voxloom.folder / "v.npy", np.ones((4, 4, 4), "float32"))
    text = "inputs: {v: v.npy}\nsteps: [{id: r, op: resample, spacing: %g}]\noutputs: {r: o.zarr}"
    assert voxloom.check(text % 0.00004, 0) == ""  # 10^15 voxels


def test_a_long_chain_of_filters_goes_by_tiles(voxloom):
    image = np.random.default_rng(1).random((301, 403), "float32")
    np.save(voxloom.folder / "b.npy", image)
    chain = "- {op: mean, radius: 1}\n" * 500
    text = f"inputs: {{b: b.npy}}\nsteps:\n{chain}- {{id: c, op: abs}}\noutputs: {{c: c.npy}}"
    results = []
    for memory in ("400K", "100M"):
        voxloom.call(0, "run", voxloom.put("p.yaml", text), "--memory", memory)
        results.append(np.load(voxloom.folder / "c.npy"))
    np.testing.assert_allclose(*results, rtol=1e-4)


def test_tiles_that_would_be_all_margin(voxloom):
    np.lib.format.open_memmap(voxloom.folder / "b.npy", "w+", "float64", (200, 200, 200))
    arguments = ["apply", "affine", "b.npy", "c.npy", "offset=[.5,.5,.5]", "interpolation=cubic"]
    assert "raise --memory" in voxloom.call(1, *arguments, "--memory", "6M")
    assert not (voxloom.folder / "c.npy").exists()


def test_an_image_larger_than_the_address_space_goes_by_tiles(voxloom):
    image = np.lib.format.open_memmap(voxloom.folder / "b.npy", "w+", "uint8", (1100, 1000, 1000))
    image[1099, 5, 5] = 7
    image.flush()
    voxloom.call(0, "apply", "project", "b.npy", "c.npy", "mode=max")
    assert np.load(voxloom.folder / "c.npy").sum() == 7
