"""Draw the figures that retrieval.py and retrieval_speed.py left in a work folder.

python benchmarks/retrieval_plot.py WORK retrieval.png
"""

import argparse
import json
from pathlib import Path

from matplotlib.figure import Figure

OURS, OTHERS = "#1f6fb2", "#a8a8a8"
SIZES = (1000, 10_000, 100_000)


def quality(axes, figures, measure):
    names = [name for name in ("graphmem", "vector alone", "Mem0", "YantrikDB") if name in figures]
    bars = axes.barh(names, [figures[name][measure] for name in names], color=[OURS] + [OTHERS] * 3)
    axes.bar_label(bars, fmt="%.2f", padding=3)
    axes.set(title=measure, xlim=(0, 1))
    axes.invert_yaxis()


def speed(axes, figures):
    for name, colour in (("Graphiti", OTHERS), ("graphmem", OURS)):
        points = [(size, figures[str(size)][name]) for size in SIZES if name in figures.get(str(size), ())]
        axes.plot([size for size, _ in points], [ms for _, ms in points], "o-", color=colour, label=name)
        for size, ms in points:
            axes.annotate(
                f"{ms:,.0f}",
                (size, ms),
                xytext=(0, -14 if colour == OURS else 6),
                textcoords="offset points",
                ha="center",
            )
    axes.set(title="Search, median ms", xscale="log", yscale="log", xlabel="facts")
    axes.set_xticks(SIZES, [f"{size:,}" for size in SIZES])
    axes.set_xlim(SIZES[0] / 2, SIZES[-1] * 2)
    axes.margins(y=0.15)
    axes.minorticks_off()
    axes.legend(frameon=False, loc="upper left")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("image", type=Path)
    arguments = parser.parse_args()
    marks, times = (
        json.loads((arguments.work / f"{name}.json").read_bytes()) for name in ("quality", "speed")
    )
    figure = Figure(figsize=(11, 3), layout="constrained")
    panels = figure.subplots(1, 3)
    quality(panels[0], marks, "LoCoMo")
    quality(panels[1], marks, "Newer first")
    speed(panels[2], times)
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(arguments.image, dpi=110)


if __name__ == "__main__":
    main()
