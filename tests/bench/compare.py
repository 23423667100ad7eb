"""Times Voxloom beside each installed peer on the same input, and checks that the results agree."""

import argparse
import csv
import functools
import importlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cases
import catalogue
import numpy as np
from inputs import Inputs
from peers import installed_peers

KNOWN = cases.CASES | catalogue.CASES


def timed(work, seconds):
    """The result and the median in ms. The first run warms up, unless it is too slow to matter."""
    times = []
    while len(times) < 30 and (sum(times) < seconds or (len(times) < 2 and times[0] < 2 * seconds)):
        result = None
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return result, 1000 * statistics.median(times[1:] or times)


class Bench:
    def __init__(self, options, folder):
        self.options, self.folder = options, folder
        self.on_gpu = options.devices != ["cpu"]
        self.peers = installed_peers(self.on_gpu, options.peers)
        self.array = functools.cache(self.saved_array)
        self.inputs = functools.cache(self.make_inputs)
        self.xp = importlib.import_module("cupy") if self.on_gpu else np

    def make_inputs(self, shape):
        ndimage = importlib.import_module("cupyx.scipy.ndimage" if self.on_gpu else "scipy.ndimage")
        return Inputs(self.xp, ndimage, shape)

    def path(self, name, shape):
        return self.folder / f"{name}-{'x'.join(map(str, shape))}.npy"

    def saved_array(self, name, shape):
        array = getattr(self.inputs(shape), name)
        array = array.get() if self.on_gpu else array
        np.save(self.path(name, shape), array)
        return array

    def command(self, *words):
        # A peer's OpenCL loader cuts the process's OCL_ICD_FILENAMES short, but not os.environ's.
        words = [self.options.voxloom, *words]
        return subprocess.run(words, check=True, stdout=subprocess.PIPE, env=os.environ).stdout

    def files_of(self, case, shape, device):
        """Writes a pipeline, and gives its path and that of its output."""
        stem = self.folder / str(self.options.devices.index(device))
        output = stem.with_suffix(".csv" if case.column else ".npy")
        pipeline = {
            "inputs": {name: str(self.path(name, shape)) for name in case.inputs},
            "steps": [*case.steps[:-1], {**case.steps[-1], "id": "result"}],
            "outputs": {"result": str(output)},
        }
        stem.with_suffix(".yaml").write_text(json.dumps(pipeline))
        return stem.with_suffix(".yaml"), output

    def result(self, case, shape, device):
        pipeline, output = self.files_of(case, shape, device)
        self.command("run", pipeline, "--device", device)
        if not case.column:
            return np.load(output)
        with open(output, newline="") as file:
            return np.array([float(row[case.column]) for row in csv.DictReader(file)])

    def figures(self, case, shape, device):
        pipeline = self.files_of(case, shape, device)[0]
        options = ["--device", device, "--repeat", self.options.repeat]
        return json.loads(self.command("bench", pipeline, "--json", *options))

    def ours(self, case, shape):
        """For each device, the result and the figures of `voxloom bench`."""
        moved = sum(self.array(name, shape).nbytes for name in case.inputs)
        devices = self.options.devices
        with ThreadPoolExecutor() as pool:
            results = list(pool.map(lambda device: self.result(case, shape, device), devices))
        ours = [self.figures(case, shape, device) for device in devices]
        for figures in ours:
            speed = (moved + results[0].nbytes) / figures["median_ms"] / 1e6
            figures["share_of_copy"] = speed / figures["copy_gb_s"]
        return [self.xp.asarray(result) for result in results], ours

    def theirs(self, case, shape, peer):
        arrays = [self.array(name, shape) for name in case.inputs_of(peer)]

        def run(images):
            result = case.call_of(peer)(peer.library, *images)
            peer.wait()
            return result

        loaded = [peer.load(array) for array in arrays]
        if self.on_gpu or peer.name == "Numba":
            run(loaded)  # The first call compiles.
        result, time_ms = timed(lambda: run(loaded), self.options.seconds)
        figures = {"name": peer.name, "median_ms": time_ms}
        if self.on_gpu:
            figures["host_ms"] = timed(
                lambda: peer.unload(run(map(peer.load, arrays))), self.options.seconds
            )[1]
        return self.xp.asarray(np.asarray(peer.unload(result))), figures

    def compare(self, name, shape):
        case = KNOWN[name]
        shape = case.shape or shape
        results, ours = self.ours(case, shape)
        peers = []
        offering = [peer for peer in self.peers if case.call_of(peer)]
        for peer in offering:
            try:
                result, figures = self.theirs(case, shape, peer)
            except Exception as error:
                print(f"{name}: {peer.name} failed: {error}")
                continue
            verdicts = {case.verdict(each, result) for each in results}
            peers.append(figures | {"verdict": min(verdicts)})
        peers.sort(key=lambda peer: peer["median_ms"])
        doubtful = bool(offering) and case.confirming.isdisjoint(peer["verdict"] for peer in peers)
        return {"case": name, "shape": shape, "ours": ours, "peers": peers, "doubtful": doubtful}


def print_row(row):
    def round_trip(figures):
        return f", host to host {figures['host_ms']:.3f} ms" if "host_ms" in figures else ""

    for ours in row["ours"]:
        print(
            f"{row['case']:24} {ours['device']:14} {ours['median_ms']:9.3f} ms"
            f"  {ours['share_of_copy']:4.0%} of copy bandwidth"
            + (round_trip(ours) if ours["device"] != "cpu" else "")
        )
    for peer in row["peers"]:
        ratio = peer["median_ms"] / row["ours"][0]["median_ms"]
        print(
            f"{'':24} {peer['name']:14} {peer['median_ms']:9.3f} ms {ratio:7.2f}x"
            f"  {peer['verdict']}{round_trip(peer)}{'  LOSS' if ratio < 1 else ''}"
        )
    sys.stdout.flush()


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help="by default " + ", ".join(cases.CASES))
    parser.add_argument("--catalogue", action="store_true", help="run the other operations instead")
    parser.add_argument("--voxloom", default="voxloom", help="the command")
    parser.add_argument("--devices", nargs="+", default=["cpu"], help="cpu, or GPU selectors")
    parser.add_argument("--peers", nargs="*", help="by default all that are installed")
    parser.add_argument("--shape", nargs=3, type=int, help="by default 256^3, or 512^3 on a GPU")
    parser.add_argument("--seconds", type=float, default=1, help="how long each peer is repeated")
    parser.add_argument("--repeat", default="30", help="how often Voxloom is")
    parser.add_argument("--json", type=Path, help="write the figures here, for chart.py")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(KNOWN):
        parser.error(f"there is no case {', '.join(unknown)}; the cases are {', '.join(KNOWN)}")
    return options


def main():
    options = parse_options()
    np.seterr(divide="ignore")
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options, Path(folder))
        shape = tuple(options.shape or [512 if bench.on_gpu else 256] * 3)
        for name in options.cases or (catalogue.CASES if options.catalogue else cases.CASES):
            rows.append(bench.compare(name, shape))
            print_row(rows[-1])
            if options.json:
                options.json.write_text(json.dumps(rows, indent=1))
    for ours in rows[0]["ours"]:
        print(f"{ours['device']} is {ours['name']}, and copies {ours['copy_gb_s']:.0f} GB/s")
    if doubtful := [row["case"] for row in rows if row["doubtful"]]:
        sys.exit(f"No peer confirms the result of {', '.join(doubtful)}")


if __name__ == "__main__":
    main()
