"""Times whole processes: one small image, and batches of 1,000 and 10,000 of them."""

import argparse
import json
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

PIPELINE = {
    "inputs": {"image": "in/{well}.tif"},
    "steps": [
        {"op": "top_hat", "radius": 7},
        {"op": "gaussian", "sigma": 2},
        {"op": "threshold_otsu"},
        {"id": "nuclei", "op": "label"},
        {"id": "table", "op": "measure", "in": ["nuclei", "image"]},
    ],
    "outputs": {"nuclei": "out/{well}.tif#compression=deflate", "table": "out/table.csv"},
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--voxloom", default="voxloom", help="the command")
    parser.add_argument("--device", default="cpu")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def voxloom(*words):
            shutil.rmtree(folder / "out", ignore_errors=True)
            start = time.perf_counter()
            command = [options.voxloom, *words, "--quiet", "--device", options.device]
            subprocess.run(command, check=True, cwd=folder)
            return time.perf_counter() - start

        (folder / "p.yaml").write_text(json.dumps(PIPELINE))
        voxloom("apply", "phantom", "in/0.tif#compression=deflate", "size=[512,512]")
        alone = statistics.median(voxloom("run", "p.yaml") for _ in range(11))
        print(f"one image: {1000 * alone:.0f} ms")
        made = 1
        for count in (1000, 10000):
            for well in range(made, count):
                (folder / f"in/{well}.tif").hardlink_to(folder / "in/0.tif")
            made = count
            print(f"{count} items: {voxloom('run', 'p.yaml'):.2f} s", flush=True)
            if count == 1000:
                # A traced run takes one item at a time, so its spans are each stage's own time.
                voxloom("run", "p.yaml", "--trace", "trace.json")
                stages: Counter[str] = Counter()
                for event in json.loads((folder / "trace.json").read_text())["traceEvents"]:
                    if "dur" in event:
                        stages[event["cat"]] += event["dur"]
                print(
                    "  alone:",
                    ", ".join(f"{kind} {sum_ / 1e6:.2f} s" for kind, sum_ in stages.items()),
                )


if __name__ == "__main__":
    main()
