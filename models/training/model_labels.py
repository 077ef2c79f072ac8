"""Sources that have no lines of their own, and are model-labelled.

A label is what the network says alike of a scan and of its mirror image, corrected by what is
known of that kind of eye.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.ndimage import (
    binary_dilation,
    binary_opening,
    find_objects,
    gaussian_filter1d,
    label,
)

from grid import BM, DINL, EZ, ILM, PRPE, UM_ACROSS, Array
from labels import PRESENT, filled, on_working_grid
from sources import Source
from window_models import WindowModels

KIND_OF_CLASS = {"NORMAL": "normal", "DME": "oedema", "DRUSEN": "drusen"}
LEAST_COLUMNS = 120
SWOLLEN_ROWS = 100
# Beside the island of an advanced eye, a dINL farther above pRPE has slipped by a layer.
DEGENERATE_OUTER_ROWS = 14
# Where the RPE is gone, the choroid is this much brighter than in its volume's darkest quarter.
ATROPHY_GREY, INTACT_GREY = 0.2, 0.1
CHOROID_ROWS = np.arange(15, 90)


def split_of(name: str) -> str:
    """By the patient number in CLASS-PATIENT-N. `ezmap validate` takes the same rule."""
    return {0: "test", 1: "tune"}.get(int(name.split("-")[1]) % 6, "train")


@dataclass
class Reading:
    """One unbroken stretch of traced retina, which leaves out the disc and the borders."""

    image: Array
    lines: Array
    trusted: Array
    present: Array  # per column, the share of the two views that found EZ

    def shift_to(self, offsets: Array) -> bool:
        """Moves each line to where the window models put it, if they find this retina at all."""
        agreed = np.isfinite(offsets)
        for line in np.flatnonzero(agreed.mean(1) >= 0.5):
            self.lines[line] += np.clip(np.nanmedian(offsets[line]), -1.5, 1.5)
        return bool(agreed[[ILM, PRPE, BM]].mean() >= 0.7)

    def source(self, name: str, kind: str, split: str, ez: Array) -> Source:
        self.lines[EZ:] = gaussian_filter1d(self.lines[EZ:], 1.0, axis=1, mode="nearest")
        lines = np.maximum.accumulate(self.lines)
        return Source(name, kind, split, self.image, lines, ez, self.trusted)


def _readings(tensors: Path, name: str, least_bm_share: float) -> Iterator[Reading | None]:
    """One for each B-scan; none where the two views agree on too little."""
    views = [f"{name}.", f"{name}.mirrored_"]
    all_lines, all_states = (
        np.stack([np.load(tensors / f"{view}{part}.npy") for view in views], 1)
        for part in ("lines", "ez")
    )
    for index, image in enumerate(np.load(tensors / f"{name}.image.npy")):
        columns = image.shape[1]
        both = np.stack([on_working_grid(lines, columns) for lines in all_lines[index]])
        present = on_working_grid(all_states[index] == PRESENT, columns).mean(0)
        lines = both.mean(0)
        trusted = np.abs(both[0] - both[1]) < np.array([2, 2.5, 1.5, 1.5, 1.5])[:, None]
        trusted = ~binary_dilation(~trusted, np.ones((1, 7), bool))
        trusted[EZ] &= trusted[PRPE]
        runs = find_objects(label(np.isfinite(lines[[ILM, DINL, PRPE, BM]]).all(0))[0])
        (kept,) = max(runs, key=lambda run: run[0].stop - run[0].start, default=(slice(0, 0),))
        kept = slice(kept.start + 2, max(kept.stop - 2, 0))
        one = Reading(image[:, kept], lines[:, kept], trusted[:, kept], present[kept])
        usable = len(one.present) >= LEAST_COLUMNS and one.trusted[BM].mean() >= least_bm_share
        yield one if usable else None


def _pictures(
    data: Path, paths: list[Path], tensors: Path, asked_columns: int
) -> Iterator[tuple[str, Reading, Array]]:
    """Each usable picture's name and reading, and the window models' offsets from its lines."""
    windows = WindowModels(data)
    for path in paths:
        labelled = tensors / f"{path.stem}.lines.npy"
        if labelled.exists() and (reading := next(_readings(tensors, path.stem, 0.85))):
            grey = np.asarray(Image.open(path).convert("L"))
            columns = (np.linspace(0.08, 0.92, asked_columns) * grey.shape[1]).astype(int)
            yield path.stem, reading, windows.offsets(grey, np.load(labelled)[0], columns)


def clinic_sources(data: Path, paths: list[Path], tensors: Path) -> Iterator[Source]:
    for name, reading, offsets in _pictures(data, paths, tensors, 9):
        kind, lines = KIND_OF_CLASS[name.split("-")[0]], reading.lines
        if np.isnan(lines[EZ]).all():
            continue
        if kind == "oedema":  # among large cysts, a line that is wrong both ways is common
            reading.trusted[DINL] &= lines[BM] - lines[ILM] < SWOLLEN_ROWS
        sure = ~binary_dilation(reading.present < 1, iterations=4)
        ez = np.where(sure, 1.0, np.nan)
        height = filled(lines[PRPE] - lines[EZ])
        if kind == "normal":
            # These eyes have EZ throughout, so a miss is the network's; but the disc is at an end.
            end = int(900 / UM_ACROSS)
            ez[end:-end] = 1
            height = filled(np.where(sure, height, np.nan)) if sure.any() else height
        lines[EZ] = lines[PRPE] - height
        if reading.shift_to(offsets):
            yield reading.source(name, kind, split_of(name), ez)


def degenerate_sources(data: Path, paths: list[Path], tensors: Path) -> Iterator[Source]:
    """B-scans of advanced RP that are known to hold no EZ."""
    for name, reading, offsets in _pictures(data, paths, tensors, 20):
        lines, trusted = reading.lines, reading.trusted
        outer_rows = lines[PRPE] - lines[DINL]
        misread = binary_dilation((outer_rows > DEGENERATE_OUTER_ROWS) | (reading.present > 0))
        sound = trusted[DINL] & ~misread
        if sound.mean() < 0.3:
            continue
        # The slips are what must be unlearned, so dINL is drawn through them.
        outer_rows = gaussian_filter1d(filled(np.where(sound, outer_rows, np.nan)), 2)
        lines[DINL] = lines[PRPE] - outer_rows
        trusted[DINL], trusted[EZ] = trusted[PRPE], False
        if reading.shift_to(offsets):
            lines[EZ] = lines[PRPE]
            yield reading.source(f"degenerate-{name}", "degenerate", "train", 0 * outer_rows)


def _choroid_grey(reading: Reading) -> Array:
    rows = np.minimum(reading.lines[BM].astype(int) + CHOROID_ROWS[:, None], len(reading.image) - 1)
    grey = np.take_along_axis(reading.image, rows, 0).mean(0)
    return np.asarray(gaussian_filter1d(grey, 1.5, mode="nearest"))


def atrophy_sources(tensors: Path) -> Iterator[Source]:
    """Geographic atrophy. Light that reaches the choroid shows where RPE and EZ are gone."""
    for path in sorted(tensors.glob("*.image.npy")):
        name = path.name.removesuffix(".image.npy")
        readings = [one for one in _readings(tensors, name, 0.4) if one]
        greys = [_choroid_grey(one) for one in readings]
        usual = np.percentile(np.concatenate(greys), 25)
        for index, (reading, grey) in enumerate(zip(readings, greys, strict=True)):
            atrophic = binary_opening(grey > usual + ATROPHY_GREY, np.ones(9, bool))
            if not atrophic.any():
                continue
            lines, present = reading.lines, reading.present
            unsure = binary_dilation((present < 1) | atrophic, iterations=14)
            ez = np.where(~unsure & (grey < usual + INTACT_GREY), 1.0, np.nan)
            ez[atrophic] = 0
            # Where it saw EZ in atrophy, it took the choroid for the RPE.
            reading.trusted[EZ:] &= ~(atrophic & (present > 0))
            reading.trusted[EZ] &= ez == 1
            lines[EZ] = np.where(atrophic, lines[PRPE], np.fmin(lines[EZ], lines[PRPE]))
            yield reading.source(f"atrophy-{name}-{index}", "atrophy", "train", ez)
