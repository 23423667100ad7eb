"""Turns the figures of `compare.py --json` into a Markdown table and a chart of the ratios."""

import argparse
import json
from pathlib import Path

import matplotlib.pyplot as plt


def rounded(number):
    return f"{float(f'{number:.3g}'):g}"


def fastest_peer(row):
    return next((peer for peer in row["peers"] if peer["verdict"] != "differs"), None)


def ratio_of(row):
    return fastest_peer(row)["median_ms"] / row["ours"][0]["median_ms"]


def print_table(rows):
    devices = [ours["device"] for ours in rows[0]["ours"]]
    print("| case |", " | ".join(devices), "| of copy bandwidth | peers | ratio |")
    print("|---" * (len(devices) + 4) + "|")
    for row in rows:
        ours = " | ".join(rounded(each["median_ms"]) for each in row["ours"])
        peers = ", ".join(
            f"{peer['name']} {rounded(peer['median_ms'])}{'~' * (peer['verdict'] == 'near')}"
            for peer in row["peers"]
            if peer["verdict"] != "differs"
        )
        ratio = rounded(ratio_of(row))
        ratio = f"**{ratio}**" if ratio_of(row) < 1 else ratio
        share = row["ours"][0]["share_of_copy"]
        print(f"| {row['case']} | {ours} | {share:.0%} | {peers} | {ratio} |")


def draw(rows, path):
    ratios = [ratio_of(row) for row in rows]
    figure, axes = plt.subplots(figsize=(7, 0.8 + 0.25 * len(rows)), layout="constrained")
    axes.barh(
        [row["case"] for row in rows],
        [ratio - 1 for ratio in ratios],
        left=1,
        color=["tab:red" if ratio < 1 else "tab:blue" for ratio in ratios],
    )
    for place, (row, ratio) in enumerate(zip(rows, ratios, strict=True)):
        label = f" {rounded(ratio)}× {fastest_peer(row)['name']}"
        axes.text(max(ratio, 1), place, label, va="center", fontsize=8)
    axes.set(xscale="log", xlim=(min(*ratios, 1) / 2, max(ratios) * 5))
    axes.set_xlabel("the fastest peer's time over Voxloom's")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.invert_yaxis()
    figure.savefig(path, dpi=100)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", type=Path)
    parser.add_argument("chart", type=Path, nargs="?", help="a picture to write")
    options = parser.parse_args()
    rows = [row for row in json.loads(options.figures.read_text()) if fastest_peer(row)]
    print_table(rows)
    if options.chart:
        draw(rows, options.chart)


if __name__ == "__main__":
    main()
