"""Real B-scans with five lines, on the working grid: what the simulator cuts up and reshapes."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.ndimage import uniform_filter1d

from grid import BM, UM_ACROSS, Array

# How far the RPE's brightness reaches above pRPE.
RPE_GLOW_ROWS = 2.5


@dataclass
class Source:
    name: str
    kind: str  # a key of samples.SHARE_OF_KIND
    split: str  # train, tune or test; by person
    image: Array  # rows x columns, 0 to 1
    lines: Array  # 5 x columns, in rows; EZ equals pRPE where there is none
    ez: Array  # per column: 1 present, 0 absent, NaN unknown
    trusted: Array  # 5 x columns: whether a line may be learned from

    @cached_property
    def disc(self) -> Array:
        """Per column. Only synthetic sources hold the disc: no EZ, and no BM to learn from."""
        return np.asarray((self.ez == 0) & ~self.trusted[BM] & (self.kind == "synthetic"))

    @cached_property
    def running_sum(self) -> Array:
        """columns x (rows + 1); a difference of two entries is the signal between two depths."""
        summed = np.cumsum(np.pad(self.image.T, ((0, 0), (1, 0))), axis=1, dtype=np.float32)
        return np.ascontiguousarray(summed)

    @cached_property
    def knots(self) -> Array:
        """The edges of the layers in anatomy.Layer. Those between the five lines are estimates."""
        ilm, dinl, ez, prpe, bm = self.lines
        inner = dinl - ilm
        opl = dinl + np.minimum(7.0, 0.3 * (ez - dinl))
        band_bottom = np.minimum(ez + 2.2, prpe)
        edges = [ilm - 150, ilm, ilm + 0.2 * inner, dinl - 0.25 * inner, dinl, opl]
        edges += [np.maximum(ez - rows, opl) for rows in (8.5, 4.5, 2.2)]
        edges += [band_bottom, band_bottom + 0.45 * (prpe - band_bottom), prpe, prpe, bm]
        if self.kind == "degenerate":  # one layer from dINL to the RPE's glow, and none between
            edges[5:12] = [prpe - RPE_GLOW_ROWS] * 7
        return np.maximum.accumulate(np.stack([*edges, bm + 2, bm + 150]), axis=0)

    def grey_along(self, rows: Array) -> float:
        index = np.clip(rows.astype(np.int64), 0, self.image.shape[0] - 1)
        return float(np.median(self.image[index, np.arange(len(index))]))

    @cached_property
    def dark_grey(self) -> float:
        """The outer nuclear layer's grey, or the inner one's where that is gone."""
        lost = self.kind == "degenerate"
        return self.grey_along(self.lines[1] - 4 if lost else self.lines[2] - 12)

    @cached_property
    def bright_grey(self) -> float:
        """The RPE's grey."""
        return self.grey_along(self.lines[4] - 3)

    @cached_property
    def vitreous_grey(self) -> float:
        return self.grey_along(self.lines[0] - 10) + 0.02

    @cached_property
    def ez_contrast(self) -> Array:
        """Per column, the band's grey between the outer nuclear layer's (0) and the RPE's (1)."""
        rows = np.clip(self.lines[2].astype(np.int64), 0, self.image.shape[0] - 1)
        grey = uniform_filter1d(self.image[rows, np.arange(len(rows))], 25)
        share = (grey - self.dark_grey) / max(self.bright_grey - self.dark_grey, 0.05)
        return np.asarray(np.clip(share, 0.2, 1.3))

    @cached_property
    def fovea_um(self) -> float | None:
        """Where the inner layers all but vanish, if they do."""
        inner_rows = uniform_filter1d(self.lines[1] - self.lines[0], 9)
        return float(inner_rows.argmin() * UM_ACROSS) if inner_rows.min() < 14 else None

    @cached_property
    def thickest_rows(self) -> float:
        return float((self.lines[4] - self.lines[0]).max())

    def save(self, folder: Path) -> None:
        np.savez(
            folder / f"{self.name}.npz",
            kind=self.kind,
            split=self.split,
            image=self.image.astype(np.float16),
            lines=self.lines,
            ez=self.ez,
            trusted=self.trusted,
        )


def load_sources(folder: Path, split: str) -> list[Source]:
    sources = []
    for path in sorted(folder.glob("*.npz")):
        with np.load(path) as saved:
            if saved["split"] == split:
                image = saved["image"].astype(np.float32)
                labels = (saved[key] for key in ("lines", "ez", "trusted"))
                sources.append(Source(path.stem, str(saved["kind"]), split, image, *labels))
    return sources
