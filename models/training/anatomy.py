"""A strip of retina as a stack of layers, cut from a real B-scan, which diseases then reshape."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from grid import EZ, PRPE, UM_ACROSS, Array, Random, smoothstep, wander
from painting import restack
from sources import Source


class Layer(IntEnum):
    VITREOUS = 0
    NFL = 1
    GCL_IPL = 2
    INL = 3
    OPL = 4
    ONL = 5
    ELM = 6
    MYOID = 7
    EZ_BAND = 8
    OUTER_SEGMENTS = 9
    INTERDIGITATION = 10
    FLUID = 11
    RPE = 12
    CAPILLARIES = 13
    CHOROID = 14


# What RP destroys, and a graft brings back.
GRAFTED = slice(Layer.ONL, Layer.FLUID)
# Where an RP grader puts each line, from where the sources have it. It holds for healthy eyes too:
# a network that must tell the two apart does so by the simulator's artefacts.
GRADER_SHIFT_ROWS = np.array([[-0.2], [-0.35], [-0.25], [0.55], [0.45]])
# Exact, or placed by a network that has learned the shift.
UNSHIFTED_KINDS = ("synthetic", "atrophy")


@dataclass
class Blobs:
    """Cysts or deposits, between the top of one layer and the bottom of another."""

    first: Layer
    last: Layer
    shapes: Array  # a row each: x in µm, half width in µm, centre, half height, grey


@dataclass
class Strip:
    source: Source
    x_um: Array
    columns: Array  # the source column under each of ours
    choroid_columns: Array  # the same for the choroid, which may come from elsewhere
    thickness: Array  # layers x columns, in working rows
    gain: Array
    offset: Array
    ez: Array
    trusted: Array
    disc: Array
    transmission: Array  # the share of the outer retina's contrast that shadows leave
    line_shift: Array  # for each line, in working rows
    cup_rows: Array | float = 0.0  # how far the disc's cup sinks below BM
    ez_height_share: Array | float = 1.0  # graders draw EZ down to pRPE where the band ends
    blobs: list[Blobs] = field(default_factory=list)
    donor: "Strip | None" = None  # where the GRAFTED layers come from, if from another eye

    def fade(self, layer: Layer, kept: Array | float, grey: float) -> None:
        """Blends a layer towards a plain grey."""
        self.gain[layer] *= kept
        self.offset[layer] = self.offset[layer] * kept + grey * (1 - kept)

    def dim_photoreceptors(self, kept: Array, least_contrast: float, backdrop: float) -> None:
        """Dims the band and what lies under it, but never until no grader could see it."""
        contrast = self.source.ez_contrast[self.columns] * self.gain[Layer.EZ_BAND]
        kept = np.maximum(kept, np.minimum(least_contrast / (contrast + 1e-6), 1))
        for layer in (Layer.EZ_BAND, Layer.OUTER_SEGMENTS, Layer.INTERDIGITATION):
            self.fade(layer, kept, self.grey_at(backdrop))

    def grey_at(self, share: float) -> float:
        """A grey between the outer nuclear layer's (0) and the RPE's (1)."""
        return self.source.dark_grey + share * (self.source.bright_grey - self.source.dark_grey)

    def edges(self, bm_row: Array, rows_per_working_row: float) -> Array:
        summed = np.zeros((len(Layer) + 1, len(self.x_um)))
        np.cumsum(self.thickness, axis=0, out=summed[1:])
        below_bm = summed - summed[Layer.CAPILLARIES] + self.cup_rows
        return np.asarray(below_bm * rows_per_working_row + bm_row)

    def render(self, edges: Array, rows: int) -> Array:
        def part(source: Source, columns: Array, first: int, end: int) -> Array:
            old = np.ascontiguousarray(source.knots[first : end + 1, columns])
            layers = (edges[first : end + 1], self.gain[first:end], self.offset[first:end])
            return np.asarray(restack(source.running_sum, columns, old, *layers, rows))

        donor = self.donor or self
        image = part(self.source, self.columns, 0, GRAFTED.start)
        image += part(donor.source, donor.columns, GRAFTED.start, GRAFTED.stop)
        image += part(self.source, self.columns, GRAFTED.stop, Layer.CHOROID)
        image += part(self.source, self.choroid_columns, Layer.CHOROID, len(Layer))
        return image

    def lines(self, edges: Array, rows_per_working_row: float) -> Array:
        """ILM, dINL, EZ, pRPE and BM."""
        ez = 0.5 * (edges[Layer.EZ_BAND] + edges[Layer.OUTER_SEGMENTS])
        outer = [ez, edges[Layer.RPE], edges[Layer.CAPILLARIES]]
        lines = np.stack([edges[Layer.NFL], edges[Layer.OPL], *outer])
        lines += self.line_shift * rows_per_working_row
        lines[EZ] = lines[PRPE] + self.ez_height_share * (lines[EZ] - lines[PRPE])
        return lines


def columns_at(source: Source, source_x_um: Array) -> Array:
    """The source is mirrored beyond its ends."""
    width = source.image.shape[1]
    folded = np.floor(source_x_um / UM_ACROSS).astype(np.int64) % (2 * width)
    return np.asarray(np.minimum(folded, 2 * width - 1 - folded))


def cut_strip(source: Source, x_um: Array, source_x_um: Array) -> Strip:
    columns = columns_at(source, source_x_um)
    thickness = np.diff(source.knots[:, columns], axis=0)
    return Strip(
        source,
        x_um,
        columns,
        columns,
        thickness,
        gain=np.ones_like(thickness),
        offset=np.zeros_like(thickness),
        ez=source.ez[columns].astype(np.float64),
        trusted=source.trusted[:, columns],
        disc=source.disc[columns].astype(np.float64),
        transmission=np.ones(len(x_um)),
        line_shift=GRADER_SHIFT_ROWS * (source.kind not in UNSHIFTED_KINDS),
    )


def vary_degenerate(strip: Strip, rng: Random) -> None:
    """Makes many eyes of the one real eye that has lost its photoreceptors."""
    x, thickness = strip.x_um, strip.thickness
    thickness[Layer.NFL : Layer.ONL] *= rng.uniform(0.7, 1.4, (4, 1))
    thickness[Layer.NFL : Layer.INL] *= rng.uniform(0.6, 1.2)
    thickness[Layer.RPE] *= rng.uniform(0.75, 1.2)
    thickness[Layer.CHOROID] *= rng.uniform(0.45, 1.4)
    strip.gain[Layer.NFL : Layer.ONL] *= rng.uniform(0.75, 1.1) * rng.uniform(0.92, 1.08, (4, 1))
    strip.gain[Layer.CHOROID] *= rng.uniform(0.75, 1.3)
    if rng.random() < 0.5:  # what is left of the outer retina is bright and grainy
        glow = rng.uniform(0, 0.5) * (1 + wander(rng, x, rng.uniform(25, 300)))
        strip.fade(Layer.OPL, 1 - glow, strip.grey_at(rng.uniform(0.3, 0.8)))


def vary(strip: Strip, rng: Random) -> None:
    """Differences between healthy eyes, and between places in one eye."""
    x, thickness = strip.x_um, strip.thickness
    thickness[Layer.NFL] *= rng.uniform(0.6, 1.9)
    thickness[Layer.GCL_IPL : Layer.ELM] *= rng.uniform(0.75, 1.35, (4, 1))
    if rng.random() < 0.2:  # the thick nerve fibre layer near the disc and the arcades
        bundle = np.maximum(wander(rng, x, 2500) + 0.3, 0)
        bundle *= smoothstep(thickness[Layer.GCL_IPL] / 16)
        thickness[Layer.NFL] += bundle * rng.uniform(5, 35)
        strip.fade(
            Layer.NFL, 1 - 0.5 * np.minimum(bundle * 3, 1), strip.grey_at(rng.uniform(0.5, 1.1))
        )
    if rng.random() < 0.25:  # photoreceptors that the beam meets at an angle
        kept = 1 - rng.uniform(0.3, 0.9) * smoothstep(0.7 + wander(rng, x, 1200))
        strip.dim_photoreceptors(kept, 0.22, rng.uniform(0, 0.15))
    elif rng.random() < 0.3:  # a dim outer retina
        kept = 1 - rng.uniform(0.1, 0.5) * (0.7 + 0.3 * wander(rng, x, 900))
        for layer in list(Layer)[Layer.ELM : Layer.CAPILLARIES]:
            strip.fade(layer, kept, strip.source.dark_grey)
    if rng.random() < 0.4:
        for layer in (Layer.INL, Layer.OPL, Layer.ONL):
            strip.fade(layer, rng.uniform(0.6, 1), strip.grey_at(rng.uniform(0, 0.4)))
    if rng.random() < 0.3:
        thickness[Layer.ELM : Layer.FLUID] *= rng.uniform(0.8, 1.3, (5, 1))
    thickness[Layer.CHOROID] *= rng.uniform(0.45, 1.4)
    if rng.random() < 0.3:  # vessels that run along the B-scan make bands in the choroid
        along_um = x * rng.uniform(0.1, 1) + rng.uniform(0, 9000)
        strip.choroid_columns = columns_at(strip.source, along_um)
    strip.gain[Layer.CHOROID] *= rng.uniform(0.75, 1.3)
