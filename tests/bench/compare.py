"""Times Voxloom beside its peers on the same input, after checking that the results agree.

On a GPU the peer is CuPy; on the CPU, the fastest of SciPy, SimpleITK and (for the chain) Numba.
"""

import argparse
import csv
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from cases import CASES, Inputs


def median_ms(work, wait, seconds=2.0):
    """The first run warms up, unless it is so slow that this cannot matter."""
    times = []
    while len(times) < 12 and (sum(times) < seconds or (len(times) < 2 and times[0] < 5)):
        start = time.perf_counter()
        work()
        wait()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times[1:] or times)


def numba_chain(volume):
    import numba

    @numba.njit(parallel=True, fastmath=True)
    def run(values, mask):
        real = np.float32
        for index in numba.prange(values.size):
            scaled = min(max((values[index] - real(0.1)) * real(1.7), real(0)), real(1))
            mask[index] = np.sqrt(scaled) * real(255) > real(100)

    values, mask = volume.ravel(), np.empty(volume.size, np.uint8)
    run(values, mask)
    return lambda: run(values, mask)


def peers_of(name, inputs, arrays):
    case = CASES[name]
    on_gpu = inputs.xp is not np
    peers = {"CuPy" if on_gpu else "SciPy": lambda: case.ndimage(inputs.xp, inputs.ndi, *arrays)}
    if not on_gpu and case.itk:
        import SimpleITK

        images = [SimpleITK.GetImageFromArray(array) for array in arrays]
        peers["SimpleITK"] = lambda: case.itk(SimpleITK, *images)
    if not on_gpu and name == "chain":
        peers["Numba"] = numba_chain(*arrays)
    return peers


def write_pipeline(folder, case):
    pipeline = {
        "inputs": {name: f"{name}.npy" for name in case.inputs},
        "steps": [*case.steps[:-1], {**case.steps[-1], "id": "result"}],
        "outputs": {"result": "result.csv" if case.column else "result.npy"},
    }
    (folder / "case.yaml").write_text(json.dumps(pipeline))
    return folder / "case.yaml"


def agrees(folder, case, expected):
    if case.column:
        with open(folder / "result.csv", newline="") as file:
            result = np.array([float(row[case.column]) for row in csv.DictReader(file)])
    else:
        result = np.load(folder / "result.npy")
    if result.dtype.kind != "f":
        return np.array_equal(result, expected)
    return np.abs(result - expected).max() <= 1e-4 * np.abs(expected).max()


def compare(name, inputs, options, folder):
    case, on_gpu = CASES[name], inputs.xp is not np
    to_host = inputs.xp.asnumpy if on_gpu else np.asarray
    wait = inputs.xp.cuda.Device().synchronize if on_gpu else lambda: None
    arrays = [getattr(inputs, each) for each in case.inputs]
    for each, array in zip(case.inputs, arrays, strict=True):
        if not (folder / f"{each}.npy").exists():
            np.save(folder / f"{each}.npy", to_host(array))
    expected = to_host(case.ndimage(inputs.xp, inputs.ndi, *arrays))
    times = {peer: median_ms(work, wait) for peer, work in peers_of(name, inputs, arrays).items()}
    peer = min(times, key=times.get)
    for device in options.devices:
        common = [write_pipeline(folder, case), "--device", device, "--no-fallback"]
        subprocess.run([options.voxloom, "run", *common], check=True)
        verdict = "agrees" if agrees(folder, case, expected) else "DIFFERS"
        bench = [options.voxloom, "bench", *common, "--json", "--repeat", "30"]
        ours = json.loads(subprocess.run(bench, check=True, stdout=subprocess.PIPE).stdout)
        print(
            f"{name:11} {ours['device']:9} {ours['median_ms']:8.3f} ms"
            f"  {peer:9} {times[peer]:9.2f} ms"
            f"  {times[peer] / ours['median_ms']:6.1f}x  {verdict}  {ours['name']},"
            f" copy {ours['copy_gb_s']:.0f} GB/s",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--voxloom", default="voxloom", help="the command")
    parser.add_argument("--devices", nargs="+", default=["cpu"], help="cpu, or GPU selectors")
    parser.add_argument("--shape", nargs=3, type=int, help="by default 256^3, or 512^3 on a GPU")
    options = parser.parse_args()
    if options.devices == ["cpu"]:
        from scipy import ndimage

        inputs = Inputs(np, ndimage, tuple(options.shape or [256] * 3))
    else:
        import cupy
        from cupyx.scipy import ndimage

        inputs = Inputs(cupy, ndimage, tuple(options.shape or [512] * 3))
    with tempfile.TemporaryDirectory() as folder:
        for name in options.cases:
            compare(name, inputs, options, Path(folder))


if __name__ == "__main__":
    main()
