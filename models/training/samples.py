"""Random training examples for the two networks."""

from dataclasses import dataclass

import numpy as np

import disease
import imaging
from anatomy import Layer, Strip, cut_strip, vary, vary_degenerate
from grid import (
    BM,
    EZ,
    ILM,
    LOCATOR_SHRINK,
    ROWS_BELOW_BM,
    UM_ACROSS,
    Array,
    Random,
    log_uniform,
    smoothstep,
    wander,
)
from sources import Source

SHARE_OF_KIND = {
    "traced": 0.15,
    "normal": 0.41,
    "oedema": 0.13,
    "drusen": 0.03,
    "synthetic": 0.07,
    "degenerate": 0.15,
    "atrophy": 0.06,
}
HEALTHY_KINDS = ("traced", "normal")


@dataclass
class Sample:
    image: Array  # columns x rows
    lines: Array
    line_weights: Array
    flags: Array  # 3 x columns, 0 to 1
    flag_weights: Array


class Sampler:
    def __init__(self, sources: list[Source]) -> None:
        self.sources = sources
        kinds = [source.kind for source in sources]
        weights = np.array([SHARE_OF_KIND[kind] / kinds.count(kind) for kind in kinds])
        self.cumulative = np.cumsum(weights / weights.sum())
        self.donors = [source for source in sources if source.kind in HEALTHY_KINDS]

    def _degenerate_eye(self, strip: Strip, rng: Random, centre_um: float) -> None:
        vary_degenerate(strip, rng)
        if rng.random() < 0.65:
            source = self.donors[rng.integers(len(self.donors))]
            donor, at_fovea = _cut(source, rng, strip.x_um, centre_um)
            _degenerate(donor, rng, centre_um, at_fovea)
            disease.graft(strip, donor, rng)

    def strip(self, rng: Random, x_um: Array, rows: float) -> Strip:
        """Some stretch of some eye, whose oedema fits into about `rows` working rows."""
        source = self.sources[np.searchsorted(self.cumulative, rng.random())]
        if source.thickest_rows > rows + 15:  # one more draw makes it rare that a retina is cut
            source = self.sources[np.searchsorted(self.cumulative, rng.random())]
        centre_um = rng.uniform(x_um[0], x_um[-1])
        strip, at_fovea = _cut(source, rng, x_um, centre_um)
        if source.kind == "synthetic":
            return strip
        if source.kind == "degenerate":
            self._degenerate_eye(strip, rng, centre_um)
        if source.kind in ("degenerate", "atrophy"):
            imaging.cast_shadows(strip, rng)
            return strip
        healthy = source.kind in HEALTHY_KINDS
        if rng.random() < 0.8:
            vary(strip, rng)
        if rng.random() < ((0.72 if rows < 150 else 0.35) if healthy else 0.25):
            _degenerate(strip, rng, centre_um, at_fovea)
        elif rng.random() < 0.25:
            disease.disrupt(strip, rng, -_inside_um(rng, x_um, centre_um))
        spare_rows = rows - strip.thickness[Layer.NFL : Layer.CAPILLARIES].sum(0).max()
        if healthy and spare_rows > 8 and rng.random() < (0.8 if spare_rows > 70 else 0.15):
            disease.swell(strip, rng, centre_um, min(spare_rows, 170) * rng.uniform(0.3, 1))
        elif rng.random() < 0.08:
            disease.add_disc(strip, rng, rng.choice([x_um[0], x_um[-1]]) + rng.normal(0, 800))
        imaging.cast_shadows(strip, rng)
        return strip

    def band(self, rng: Random, columns: int, rows: int, below_bm: int = ROWS_BELOW_BM) -> Sample:
        """A band flattened to BM, as imperfectly as the locator does it."""
        if rng.random() < 0.015:
            flags = np.zeros((3, columns))
            flags[1] = 1
            nothing = np.zeros((5, columns))
            return Sample(imaging.not_a_retina(rng, columns, rows), nothing, nothing, flags, flags)
        x = np.arange(columns) * UM_ACROSS
        scale = log_uniform(rng, 0.72, 1.35) if rng.random() < 0.25 else rng.uniform(0.93, 1.07)
        strip = self.strip(rng, x, (rows - below_bm - 8) / scale)
        bm_row = np.full(columns, rows - below_bm + rng.normal(0, 2.5))
        if rng.random() < 0.15:  # the locator has strayed, most often into the choroid
            stray_rows = rng.triangular(-35, -12, 18)
            bm_row += stray_rows * smoothstep(wander(rng, x, rng.uniform(600, 1500)) + 0.3)
        bm_row += log_uniform(rng, 0.5, 9) * wander(rng, x, rng.uniform(400, 1500))
        if rng.random() < 0.2:  # A-scans that jitter in depth
            bm_row += rng.uniform(0, 1) * wander(rng, x, 70)
        edges = strip.edges(bm_row, scale)
        image = imaging.draw(strip, rng, edges, rows, scale)
        light = strip.transmission
        if rng.random() < 0.12:
            light = light * imaging.obscure(image, strip, rng)
        image = imaging.expose(image, rng, 1.0)
        if rng.random() < 0.25:
            image = imaging.with_coarse_rows(image, rng)
        lines = strip.lines(edges, scale)
        hidden = smoothstep(0.5 + (imaging.HIDING_TRANSMISSION - light) / 0.15) * (1 - strip.disc)
        inside = (lines > 1) & (lines < rows - 1)
        if rng.random() < 0.15:
            top, bottom = _cut_off(image, rng, rows / 2)
            hidden = np.maximum(hidden, (top > lines[EZ] - 6) | (bottom < lines[BM]))
            inside &= (lines > top + 1) & (lines < bottom - 1)
        line_weights = inside * strip.trusted * (1 - 0.9 * hidden)
        line_weights[ILM] = np.maximum(line_weights[ILM], 0.3 * strip.disc * inside[ILM])
        line_weights[EZ] *= np.where(strip.ez == 0, 0.3, 1.5)
        flags = np.stack([np.nan_to_num(strip.ez), hidden, strip.disc])
        known = np.isfinite(strip.ez)
        flag_weights = np.stack([known * (1 - 0.9 * hidden), 0.5 * known, 0.5 * known])
        return Sample(image, lines, line_weights, flags, flag_weights)

    def frame(self, rng: Random, columns: int, rows: int) -> Sample:
        """A whole B-scan on the locator's grid: tilted, curved, and at times upside down."""
        flags, flag_weights = np.zeros((3, columns)), np.ones((3, columns))
        if rng.random() < 0.13:
            nothing = np.zeros((2, columns))
            image = imaging.not_a_retina(rng, columns, rows)
            return Sample(image, nothing, nothing, flags, flag_weights)
        x = np.arange(columns) * UM_ACROSS * LOCATOR_SHRINK
        scale = log_uniform(rng, 0.6, 1.6) if rng.random() < 0.3 else rng.uniform(0.9, 1.1)
        scale /= LOCATOR_SHRINK
        strip = self.strip(rng, x, 110 if rng.random() < 0.7 else 260)
        along = np.linspace(-1, 1, columns)
        bend = rng.normal(0, 11) * along + rng.normal(-3, 7) * along**2
        bend = bend * rng.choice([0.5, 1, 2]) + log_uniform(rng, 0.2, 4) * wander(rng, x, 1300)
        edges = strip.edges(rows * rng.uniform(0.28, 0.9) + bend, scale)
        image = imaging.draw(strip, rng, edges, rows, scale)
        _extend_background(image, strip, edges, rng)
        light = imaging.obscure(image, strip, rng) if rng.random() < 0.15 else np.ones(columns)
        image = imaging.expose(image, rng, 0.5)
        lines = strip.lines(edges, scale)[[ILM, BM]]
        top, bottom = _cut_off(image, rng, 0.25 * rows) if rng.random() < 0.4 else (0, rows)
        seen = (lines > top + 0.5) & (lines < bottom - 0.5)
        lit = light > imaging.HIDING_TRANSMISSION
        flags[0], flags[2] = seen[1] & lit, ~seen[1] & (lines[0] < bottom)
        line_weights = seen * strip.trusted[[ILM, BM]] * np.where(lit, 1, 0.2)
        lines[1] -= strip.cup_rows * scale  # the band runs straight across the disc
        line_weights = np.maximum(line_weights, 0.3 * seen * strip.disc)
        if rng.random() < 0.1:
            flags[1], flags[0], flag_weights[2] = flags[0], 0, 0
            return Sample(image[:, ::-1], lines, 0 * line_weights, flags, flag_weights)
        return Sample(image, lines, line_weights, flags, flag_weights)


def _cut(source: Source, rng: Random, x_um: Array, centre_um: float) -> tuple[Strip, bool]:
    """A stretch of the source, and whether its fovea lies at `centre_um`."""
    stretch = log_uniform(rng, 0.7, 1.4) * rng.choice([-1, 1])
    middle_um = source.image.shape[1] * UM_ACROSS * rng.uniform(0.15, 0.85)
    at_fovea = False
    if source.fovea_um is not None and rng.random() < 0.5:  # where islands and cysts mostly are
        at_fovea = True
        middle_um = source.fovea_um + rng.normal(0, 80) - (centre_um - x_um.mean()) * stretch
    return cut_strip(source, x_um, middle_um + (x_um - x_um.mean()) * stretch), at_fovea


def _degenerate(strip: Strip, rng: Random, centre_um: float, at_fovea: bool) -> None:
    faint = rng.random() < (0.6 if at_fovea else 0.12)  # the last EZ left is the fovea's
    disease.degenerate(strip, rng, _inside_um(rng, strip.x_um, centre_um), faint)


def _inside_um(rng: Random, x_um: Array, centre_um: float) -> Array:
    """No EZ, an island, a large island's edge, a central defect, broken EZ, or a near miss."""
    kind = rng.choice(6, p=[0.15, 0.36, 0.28, 0.04, 0.06, 0.11])
    from_centre = x_um - centre_um
    if kind == 0:
        return np.asarray(-np.abs(from_centre) - log_uniform(rng, 60, 4000))
    if kind == 1:
        radius_um = log_uniform(rng, 150, 1800)
        off_centre_um = radius_um * max(rng.uniform(-0.4, 1.05), 0) ** 0.5
        return np.asarray(radius_um - np.hypot(from_centre, off_centre_um))
    if kind == 2:
        return np.asarray(from_centre * rng.choice([-1, 1]) * rng.uniform(0.3, 1))
    if kind == 3:
        return np.asarray(2 * (np.abs(from_centre) - log_uniform(rng, 80, 900)))
    if kind == 4:
        return 400 * wander(rng, x_um, rng.uniform(250, 700)) + rng.uniform(-100, 200)
    radius_um = log_uniform(rng, 250, 3000)
    return np.asarray(radius_um - np.hypot(from_centre, radius_um + rng.uniform(-100, 300)))


def _cut_off(image: Array, rng: Random, reach_rows: float) -> tuple[Array, Array]:
    """Blanks what lies beyond the frame or has no data; returns the first and last row left."""
    columns, rows = image.shape
    along = np.linspace(-1, 1, columns)
    top, bottom = np.zeros(columns), np.full(columns, float(rows))
    kind = rng.random()
    depth = np.maximum(reach_rows * (rng.uniform(0, 1) + rng.normal(0, 0.6) * along), 0)
    if kind < 0.4:
        top = depth
    elif kind < 0.65:
        bottom -= depth * 0.6
    else:
        side = along * rng.choice([-1, 1]) - rng.uniform(0.3, 1)
        top = np.clip(side * rows * log_uniform(rng, 5, 200), 0, rows)
    row = np.arange(rows)
    image *= (row >= top[:, None]) & (row < bottom[:, None])
    return top, bottom


def _extend_background(image: Array, strip: Strip, edges: Array, rng: Random) -> None:
    """Fills what lies beyond the vitreous and choroid that the source supplies."""
    row = np.arange(image.shape[1])
    beyond = (row < edges[0][:, None]) | (row + 1 > edges[-1][:, None])
    image[beyond] = strip.source.vitreous_grey * rng.uniform(0.3, 1)
