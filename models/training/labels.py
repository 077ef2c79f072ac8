"""Sources whose lines are known. Pixels and labels come from `ezmap tensors`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from grid import DINL, EZ, ILM, PRPE, Array
from sources import Source

# Which traced line stands for each of ours, and the rows to add: the median distance to where the
# window models put that line in the traced scans.
TRACED_LINES = [("ILM", 1.0), ("INL_OPL", 0.0), ("IS_OS", 2.15), ("RPE_CH", -5.8), ("RPE_CH", -0.7)]
PRESENT, UNGRADABLE = 1, 2


def on_working_grid(values: Array, columns: int) -> Array:
    width = values.shape[-1]
    centres = (np.arange(columns) + 0.5) * width / columns - 0.5
    return np.stack([np.interp(centres, np.arange(width), row) for row in values])


def filled(values: Array) -> Array:
    known = np.flatnonzero(np.isfinite(values))
    return np.interp(np.arange(len(values)), known, values[known]) if len(known) else values


def traced_sources(data: Path, tensors: Path) -> Iterator[Source]:
    for path in sorted((data / "healthy-traced/boundaries").glob("*.csv")):
        image = np.load(tensors / f"{path.stem}.image.npy")[0]
        table = np.genfromtxt(path, delimiter=",", names=True)
        traced = np.stack([table[name] + 0.5 + rows for name, rows in TRACED_LINES])
        lines = np.maximum.accumulate(on_working_grid(traced, image.shape[1]))
        everywhere = np.ones(lines.shape, bool)
        yield Source(path.stem, "traced", "train", image, lines, 1.0 * everywhere[0], everywhere)


def synthetic_sources(tensors: Path) -> Iterator[Source]:
    for path in sorted(tensors.glob("*.image.npy")):
        name = path.name.removesuffix(".image.npy")
        all_lines, states = (np.load(tensors / f"{name}.{part}.npy") for part in ("lines", "ez"))
        for index, image in enumerate(np.load(path)):
            if (states[index] == UNGRADABLE).any():
                continue
            lines = all_lines[index]
            lines[EZ] = np.fmin(lines[EZ], lines[PRPE])
            lines = on_working_grid(lines, image.shape[1])
            ez = on_working_grid(states[index : index + 1] == PRESENT, image.shape[1])[0]
            trusted = np.isfinite(lines)
            lines = np.stack([filled(line) for line in lines])
            trusted[ILM] &= lines[ILM] < lines[DINL]  # the disc's cup sinks through the other lines
            lines[ILM] = np.minimum(lines[ILM], lines[DINL])
            yield Source(f"{name}-{index}", "synthetic", "train", image, lines, ez, trusted)
