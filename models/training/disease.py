"""Retinitis pigmentosa, its complications and the optic disc, applied to a strip of retina."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from anatomy import GRAFTED, Blobs, Layer, Strip
from grid import BM, EZ, PRPE, Array, Random, log_uniform, smoothstep, wander

PHOTORECEPTORS = slice(Layer.ELM, Layer.FLUID)
# How far the EZ line runs on beyond the band: a share of the island's radius, within these limits.
RUN_ON_SHARE, RUN_ON_UM = 0.15, (85, 320)
# The share of the band's thickness that may be left beyond the edge.
REMAINS = (0.1, 0.5)
# In RP the window models, and so graders, put pRPE and BM deeper still.
RP_SHIFT_ROWS = 0.5
GRAFT_SHIFT_ROWS = np.array([[0], [0], [0], [0.45], [0.45]])


def degenerate(strip: Strip, rng: Random, inside_um: Array, faint: bool) -> None:
    """RP, given each column's distance inside the island's edge (negative outside it).

    The label follows the graders' rule: the band ends where it has merged with the RPE, and their
    line runs on a little until it meets pRPE, the farther the larger the island.
    """
    x, thickness = strip.x_um, strip.thickness
    strip.ez = np.where(inside_um > 0, strip.ez, 0.0)
    run_on_um = float(np.clip(RUN_ON_SHARE * inside_um.max(), *RUN_ON_UM))
    strip.ez_height_share = np.clip(inside_um / (run_on_um + 40), 0, 1)
    inside_um = inside_um - run_on_um
    healthy_rows = thickness[Layer.OPL : Layer.FLUID].sum(0)

    strip.line_shift[[PRPE, BM]] += RP_SHIFT_ROWS

    # The outer segments shorten first, so that the band sinks onto the RPE; then it thins and dims.
    taper_um = log_uniform(rng, 130 if faint else 250, 2500)
    taper = smoothstep(inside_um / taper_um) ** rng.uniform(0.5, 1)
    usual_length = rng.uniform(0.25, 0.7) if faint else rng.uniform(0.35, 1.1)
    length = usual_length * (1 + 0.2 * wander(rng, x, 400))
    last_gap = rng.uniform(0.5, 1.5) * smoothstep(inside_um / 60)
    thickness[Layer.OUTER_SEGMENTS] *= taper * min(length.mean() * 1.5, 1.1)
    thickness[Layer.OUTER_SEGMENTS] += last_gap
    tips = rng.random() < 0.35 and not faint
    thickness[Layer.INTERDIGITATION] *= taper**2 * length * (1 if tips else rng.uniform(0, 0.8))
    if not tips:
        strip.fade(
            Layer.INTERDIGITATION, rng.uniform(0.3, 0.9), strip.grey_at(rng.uniform(0.2, 0.7))
        )
    band_end_um = log_uniform(rng, 50, 220)
    band = smoothstep(inside_um / band_end_um + 0.35)
    # Beyond the edge its remains often lie on the RPE, with no gap to tell the two apart.
    remains_um = log_uniform(rng, 40, 400) if faint else log_uniform(rng, 150, 2500)
    remains = smoothstep(1 + inside_um / remains_um) * rng.uniform(*REMAINS) * (rng.random() < 0.75)
    thickness[Layer.EZ_BAND] *= np.maximum(band, remains) * rng.uniform(0.7, 1.1)
    brightness = np.full(len(x), rng.uniform(0.35, 0.75) if faint else rng.uniform(0.6, 1.1))
    brightness *= 1 - rng.uniform(0, 0.45) * smoothstep(1 - inside_um / rng.uniform(100, 700))
    grainy = rng.random() < (0.45 if faint else 0.2)
    brightness *= 1 + rng.uniform(0, 0.7 if grainy else 0.3) * wander(rng, x, rng.uniform(30, 200))
    strip.dim_photoreceptors(brightness, 0.25 if faint else 0.35, rng.uniform(0.05, 0.3))
    merged = smoothstep(0.5 - inside_um / rng.uniform(60, 200))
    strip.fade(
        Layer.EZ_BAND, 1 - merged * rng.uniform(0.6, 1), strip.grey_at(rng.uniform(0.3, 0.85))
    )
    strip.fade(Layer.OUTER_SEGMENTS, rng.uniform(0.6, 1), strip.grey_at(rng.uniform(0.1, 0.5)))

    # The limiting membrane outlasts the band, and must not be mistaken for it.
    elm_um = log_uniform(rng, 80, 900) + remains_um * rng.uniform(0, 0.8)
    thickness[Layer.MYOID] *= smoothstep((inside_um + elm_um) / (elm_um + rng.uniform(0, 300)))
    thickness[Layer.ELM] *= smoothstep((inside_um + 1.3 * elm_um) / elm_um)
    strip.gain[Layer.ELM] *= rng.uniform(0.9, 1.25)
    if grainy:  # failing photoreceptors scatter throughout, so the dark gaps fill in
        strip.fade(Layer.MYOID, rng.uniform(0.3, 1), strip.grey_at(rng.uniform(0.1, 0.3)))
        strip.fade(Layer.ELM, rng.uniform(0.3, 1), strip.grey_at(rng.uniform(0.05, 0.3)))
        strip.fade(Layer.OUTER_SEGMENTS, rng.uniform(0.4, 1), strip.grey_at(rng.uniform(0.3, 0.6)))
    elif rng.random() < 0.45:  # or the bands blur into one bright block on the RPE
        block = strip.grey_at(rng.uniform(0.5, 0.9))
        for layer in (Layer.OUTER_SEGMENTS, Layer.INTERDIGITATION):
            strip.fade(layer, rng.uniform(0.1, 0.6), block)
    if rng.random() < 0.6:
        _absorb_steps(strip, Layer.MYOID, rng.uniform(40, 120))

    span_um = log_uniform(rng, 700, 4500)
    nuclei = smoothstep((inside_um + span_um * rng.uniform(0.25, 1)) / span_um)
    remodelled = rng.random() < 0.45
    most_left = 0.18 if remodelled else 0.45
    remnant = max(rng.uniform(-0.15, most_left), 0) * (1 + 0.5 * wander(rng, x, 500))
    thickness[Layer.ONL] *= (remnant + (1 - remnant) * nuclei) * rng.uniform(0.5, 1.1)
    if rng.random() < 0.85:
        _absorb_steps(strip, Layer.ONL, rng.uniform(80, 300))
    lost = 1 - nuclei
    thickness[Layer.OPL] *= 1 - lost * rng.uniform(0, 0.75)
    thickness[Layer.INL] *= 1 + lost * rng.uniform(-0.2, 0.6)
    strip.fade(Layer.ONL, 1 - rng.uniform(0, 0.5) * (0.5 + 0.5 * lost), strip.grey_at(0.3))
    strip.fade(Layer.OPL, 1 - rng.uniform(0, 0.5) * lost, strip.grey_at(rng.uniform(0.1, 0.5)))
    # The inner layers thicken where the outer ones are lost, so the surface sinks less.
    lost_share = np.clip(1 - thickness[Layer.OPL : Layer.FLUID].sum(0) / (healthy_rows + 1), 0, 1)
    thickness[Layer.GCL_IPL] += lost_share * rng.uniform(0, 10)
    if remodelled:
        _remodel(strip, rng, lost)
    _disturb_rpe(strip, rng, inside_um)


def _remodel(strip: Strip, rng: Random, lost: Array) -> None:
    """Inner layers so thick that the retina has nearly a healthy one's bands, with other names.

    The INL then looks like the outer nuclear layer, and the OPL on the RPE like EZ.
    """
    x, thickness = strip.x_um, strip.thickness
    share = 0.3 + 0.7 * lost
    thickness[Layer.INL] *= 1 + share * rng.uniform(0.1, 0.9)
    thickness[Layer.GCL_IPL] *= 1 + share * rng.uniform(0, 0.5)
    thickness[Layer.NFL] *= 1 + share * rng.uniform(0, 0.8)
    strip.fade(Layer.INL, 1 - share * rng.uniform(0, 0.7), strip.grey_at(rng.uniform(-0.1, 0.1)))
    grain = 1 + rng.uniform(0, 0.7) * wander(rng, x, rng.uniform(25, 90))
    glow = np.clip(lost * grain * rng.uniform(0, 0.6), 0, 1)
    strip.fade(Layer.OPL, 1 - glow, strip.grey_at(rng.uniform(0.4, 0.9)))


def graft(host: Strip, donor: Strip, rng: Random) -> None:
    """Gives a real degenerate retina what is left of a simulated island's photoreceptors.

    Otherwise all real disease would lack EZ, and the networks would learn its texture for loss.
    """
    host.donor, host.ez, host.ez_height_share = donor, donor.ez, donor.ez_height_share
    host.trusted[EZ] = donor.trusted[EZ] & host.trusted[PRPE]
    host.thickness[GRAFTED] = donor.thickness[GRAFTED]
    dark, bright = host.grey_at(rng.uniform(-0.25, 0.1)), host.grey_at(rng.uniform(0.9, 1.1))
    gain = (bright - dark) / max(donor.source.bright_grey - donor.source.dark_grey, 0.2)
    host.gain[GRAFTED] = gain * donor.gain[GRAFTED]
    host.offset[GRAFTED] = dark + gain * (donor.offset[GRAFTED] - donor.source.dark_grey)
    # Under a band, graders put pRPE deeper in the RPE's glow than they do beside it.
    host.line_shift = host.line_shift + GRAFT_SHIFT_ROWS * host.ez_height_share
    # The RPE's glow stands in for the tips of the outer segments.
    host.thickness[Layer.INTERDIGITATION] *= 0.5
    host.thickness[Layer.FLUID] *= 1 - rng.uniform(0.3, 0.6) * host.ez_height_share
    nuclei = smoothstep(donor.thickness[Layer.ONL] / 8)
    host.fade(Layer.OPL, 1 - nuclei * rng.uniform(0.2, 0.7), host.grey_at(rng.uniform(0.15, 0.5)))
    inner = slice(Layer.NFL, Layer.OPL)
    if donor.source.fovea_um is not None:  # the host was cut beside the fovea, and has no pit
        rows = donor.source.knots[Layer.OPL] - donor.source.knots[Layer.NFL]
        host.thickness[inner] *= np.clip(rows[donor.columns] / np.median(rows), 0.1, 1)


def _absorb_steps(strip: Strip, layer: Layer, sigma_um: float) -> None:
    """Lets a layer even out those under it. A kink in the layers above would give the edge away."""
    under = strip.thickness[layer + 1 : Layer.FLUID].sum(0)
    even = gaussian_filter1d(under, sigma_um / (strip.x_um[1] - strip.x_um[0]), mode="nearest")
    strip.thickness[layer] = np.maximum(
        strip.thickness[layer] + even - under, 0.4 * strip.thickness[layer]
    )


def disrupt(strip: Strip, rng: Random, inside_um: Array) -> None:
    """Loss of the band under a retina that keeps its thickness, as in oedema and macular disease.

    Without it, a thick outer nuclear layer would pass for proof of EZ.
    """
    kept = smoothstep(inside_um / log_uniform(rng, 50, 250) + 0.3)
    backdrop = strip.grey_at(rng.uniform(-0.05, 0.3))
    first = Layer.ELM if rng.random() < 0.5 else Layer.MYOID
    for layer in list(Layer)[first : Layer.FLUID]:
        strip.fade(layer, kept, backdrop)
    strip.thickness[Layer.MYOID : Layer.FLUID] *= 1 - (1 - kept) * rng.uniform(0, 0.8)
    strip.ez = np.where(inside_um > 0, strip.ez, 0.0)
    strip.trusted[EZ] &= inside_um > 0


def _disturb_rpe(strip: Strip, rng: Random, inside_um: Array) -> None:
    x, thickness = strip.x_um, strip.thickness
    outside = smoothstep(-inside_um / rng.uniform(150, 900))
    thickness[Layer.RPE] *= rng.uniform(0.85, 1.2) * (1 + outside * rng.uniform(-0.4, 0.15))
    thickness[Layer.RPE] *= 1 + outside * rng.uniform(0, 0.25) * wander(rng, x, 120)
    strip.gain[Layer.RPE] *= rng.uniform(0.92, 1.15)
    light = outside * rng.uniform(0, 0.6) * (1 + 0.5 * wander(rng, x, rng.uniform(60, 400)))
    if rng.random() < 0.4:  # atrophy lets the light through to the choroid
        atrophy = smoothstep(2 * wander(rng, x, 1200) + 0.8) * smoothstep(-inside_um / 400 - 0.3)
        thickness[Layer.RPE] *= 1 - atrophy * rng.uniform(0.3, 0.65)
        thickness[Layer.ONL] *= 1 - atrophy
        strip.fade(Layer.RPE, 1 - atrophy * rng.uniform(0.1, 0.6), strip.grey_at(0.3))
        thickness[Layer.CHOROID] *= 1 - 0.4 * atrophy
        light += atrophy * rng.uniform(0.1, 0.6) * (1 + 0.4 * wander(rng, x, 70))
    strip.gain[Layer.CHOROID] *= 1 + light
    strip.gain[Layer.CAPILLARIES] *= 1 + 0.2 * light
    if rng.random() < 0.25:  # a bright band under a dim RPE must not pass for RPE under EZ
        shapes = _scatter(rng, x, int(rng.integers(1, 6)), (80, 700), 0.028)
        shapes[:, 2] = rng.uniform(0.025, 0.12) + rng.normal(0, 0.012, len(shapes))
        shapes[:, 4] = strip.grey_at(rng.uniform(0.6, 1.3))
        strip.blobs.append(Blobs(Layer.CHOROID, Layer.CHOROID, shapes))
        strip.fade(Layer.RPE, 1 - outside * rng.uniform(0, 0.4), strip.grey_at(0.2))
    lost_x = x[inside_um < -120]
    if len(lost_x) and rng.random() < 0.45:  # debris on the RPE, and pigment that has migrated
        for first, height in ((Layer.OPL, 0.22), (Layer.GCL_IPL, 0.06)):
            shapes = _scatter(rng, lost_x, int(rng.integers(0, 7)), (15, 70), height)
            shapes[:, 4] = strip.grey_at(rng.uniform(0.5, 1.1))
            strip.blobs.append(Blobs(first, Layer.RPE, shapes))
    if len(lost_x) and rng.random() < 0.08:  # an outer retinal tubulation: a bright ring
        centre, radius = rng.choice(lost_x), rng.uniform(50, 130)
        thickness[Layer.ONL] += 16 * np.exp(-(((x - centre) / (1.6 * radius)) ** 2))
        wall = (centre, radius, 0.55, 0.42, strip.grey_at(0.65))
        lumen = (centre, 0.65 * radius, 0.55, 0.24, strip.grey_at(0.1))
        strip.blobs.append(Blobs(Layer.ONL, Layer.ONL, np.array([wall, lumen])))


def _scatter(
    rng: Random, x_um: Array, count: int, half_width_um: tuple[float, float], half_height: float
) -> Array:
    shapes = rng.random((count, 5))
    shapes[:, 0] = rng.choice(x_um, count)
    shapes[:, 1] = rng.uniform(*half_width_um, count)
    shapes[:, 2] = rng.uniform(0.15, 0.85, count)
    shapes[:, 3] = half_height * rng.uniform(0.4, 1, count)
    return shapes


def _cysts(strip: Strip, rng: Random, layer: Layer, swelling_rows: Array, centre_um: float) -> None:
    """A row of cysts that grow with the swelling, with walls of tissue between them.

    Those of the outer nuclear layer lie in its upper part, Henle's layer, right under the OPL.
    """
    x = strip.x_um
    murk = rng.uniform(-0.1, 0.35) if rng.random() < 0.75 else rng.uniform(0.35, 1)
    grey = strip.source.vitreous_grey + murk * (strip.grey_at(0.1) - strip.source.vitreous_grey)
    size, wall_um = log_uniform(rng, 0.6, 3.5), log_uniform(rng, 8, 60)
    missing = rng.uniform(0, 0.6) ** 2
    shapes, position = [], x[0]
    while position < x[-1]:
        rows = float(np.interp(position, x, swelling_rows))
        foveal = np.exp(-(((position - centre_um) / 400) ** 2))
        half_width = (18 + size * rows * (0.6 + foveal)) * rng.uniform(0.5, 1.3)
        rows = float(np.interp(position + half_width, x, swelling_rows))
        if rows > 3 and rng.random() > missing:
            room = 1.0 if layer == Layer.INL else min((rows + 10) / (rows + 22), 0.92)
            half_height = room * (0.5 - 0.3 * rng.random() ** 2)
            centre = half_height + rng.random() ** 2 * (room - 2 * half_height)
            shapes.append((position + half_width, half_width, centre, half_height, grey))
            if layer == Layer.ONL:  # a large cyst arches the layers above it
                arch = np.maximum(1 - ((x - position - half_width) / (1.2 * half_width)) ** 2, 0)
                lift = np.minimum(arch * half_width / 25, 0.6 * strip.thickness[Layer.INL])
                strip.thickness[Layer.INL] -= lift
                strip.thickness[layer] += lift
        position += 2 * half_width + wall_um * rng.uniform(0.3, 1.5)
    strip.blobs.append(Blobs(layer, layer, np.array(shapes).reshape(-1, 5)))


def swell(strip: Strip, rng: Random, centre_um: float, most_rows: float) -> None:
    """Macular oedema: cysts in the nuclear layers, exudates, at times fluid under the retina."""
    x, thickness = strip.x_um, strip.thickness
    radius_um = rng.uniform(250, 800) + most_rows * rng.uniform(2, 10)
    inner_share = rng.choice([rng.uniform(0.03, 0.45), rng.uniform(0.45, 1)], p=[0.65, 0.35])
    dome = np.exp(-(np.abs((x - centre_um) / radius_um) ** rng.uniform(1.7, 3)))
    # Over the fovea, cysts of the outer layer push the inner one aside.
    core = np.exp(-(((x - centre_um) / rng.uniform(200, 600)) ** 2)) * rng.uniform(0, 1) ** 0.5
    share = inner_share * (1 + 0.4 * wander(rng, x, rng.uniform(250, 800)))
    share = np.minimum(share * (1 - core * (inner_share < 0.6)), 1)
    thickness[Layer.GCL_IPL] *= (1 + dome * rng.uniform(-0.2, 0.4)) * (1 - 0.6 * core)
    thickness[Layer.OPL] *= 1 + dome * rng.uniform(-0.5, 0.6)
    thickness[Layer.OPL] += dome * rng.uniform(0, 3)
    strip.fade(Layer.OPL, 1 - dome * rng.uniform(0, 0.7), strip.grey_at(rng.uniform(0.25, 0.6)))
    for layer, part in ((Layer.INL, share), (Layer.ONL, 1 - share)):
        swelling = most_rows * dome * part
        thickness[layer] += swelling
        # Stretching draws speckle into streaks that real tissue lacks.
        tissue = strip.grey_at(rng.uniform(0, 0.4))
        strip.fade(layer, 1 - rng.uniform(0.3, 0.7) * smoothstep(swelling / 12), tissue)
        if rng.random() < 0.88:
            _cysts(strip, rng, layer, swelling, centre_um)
    strip.transmission *= 1 - dome * rng.uniform(0, 0.4) * (0.7 + 0.3 * wander(rng, x, 120))
    strip.dim_photoreceptors(1 - dome * rng.uniform(0, 0.7), 0.3, 0.1)
    swollen_x = x[dome > 0.2]
    if len(swollen_x) and rng.random() < 0.5:
        largest = log_uniform(rng, 1, 3)
        shapes = _scatter(
            rng, swollen_x, int(rng.integers(2, 16)), (14, 35 * largest), 0.04 * largest
        )
        shapes[:, 4] = strip.grey_at(rng.uniform(0.6, 1.1))
        strip.blobs.append(Blobs(Layer.OPL, Layer.ONL, shapes))
    if rng.random() < 0.2:
        _detach(strip, rng, centre_um + rng.normal(0, 150), rng.uniform(0.15, 0.7) * most_rows)


def _detach(strip: Strip, rng: Random, centre_um: float, most_rows: float) -> None:
    """Fluid lifts the photoreceptors off the RPE, and their bands blur into one grey layer."""
    thickness = strip.thickness
    across = (strip.x_um - centre_um) / (rng.uniform(150, 500) + most_rows * rng.uniform(2, 9))
    pool = np.maximum(1 - across**2, 0) ** rng.uniform(1, 2)
    pool_rows = pool * min(most_rows, 0.75 * thickness[Layer.ONL].max())
    thickness[Layer.FLUID] += pool_rows
    thickness[Layer.ONL] = np.maximum(thickness[Layer.ONL] - pool_rows, 0.25 * thickness[Layer.ONL])
    strip.fade(Layer.FLUID, 0.0, strip.source.vitreous_grey + rng.uniform(0, 0.12))
    lifted = smoothstep(pool_rows / 5)
    thickness[Layer.OUTER_SEGMENTS] *= 1 + lifted * rng.uniform(-0.3, 1.2)
    kept, grey = 1 - lifted * rng.uniform(0.3, 0.9), strip.grey_at(rng.uniform(0.25, 0.6))
    for layer in (Layer.EZ_BAND, Layer.OUTER_SEGMENTS, Layer.INTERDIGITATION):
        strip.fade(layer, kept, grey)


def add_disc(strip: Strip, rng: Random, centre_um: float) -> None:
    """The optic nerve head: every layer but the nerve fibres ends at the opening in BM."""
    x, thickness = strip.x_um, strip.thickness
    radius_um = rng.uniform(400, 950)
    beyond_um = np.abs(x - centre_um) - radius_um
    crescent_um = rng.uniform(0, 250) * (rng.random() < 0.5)
    near = np.exp(-np.maximum(beyond_um, 0) / rng.uniform(400, 1000))
    cup = smoothstep(-beyond_um / (radius_um * rng.uniform(0.3, 1.2))) * rng.uniform(0, 1.7)
    retina = smoothstep(beyond_um / rng.uniform(150, 450) + 0.1)
    removed = thickness[Layer.GCL_IPL : Layer.ELM].sum(0) * (1 - retina)
    thickness[Layer.GCL_IPL : Layer.ELM] *= retina
    thickness[PHOTORECEPTORS] *= smoothstep((beyond_um - crescent_um) / 90 + 0.35)
    thickness[Layer.NFL] += near * rng.uniform(10, 45) + removed * rng.uniform(0.5, 1)
    thickness[Layer.NFL] *= np.maximum(1 - cup, 0.02)
    opening = smoothstep(-beyond_um / 50 + 0.5)
    strip.fade(Layer.NFL, 1 - rng.uniform(0.6, 0.9) * near, strip.grey_at(rng.uniform(0.15, 1)))
    tissue = strip.grey_at(rng.uniform(-0.1, 0.6))
    for layer in (Layer.RPE, Layer.CAPILLARIES):
        strip.fade(layer, 1 - opening, tissue)
    strip.fade(Layer.NFL, 1 - opening * rng.uniform(0, 0.7), tissue)
    strip.fade(Layer.CHOROID, 1 - rng.uniform(0.6, 1) * opening, tissue * rng.uniform(0.1, 1))
    strip.gain[Layer.CHOROID] *= 1 + (beyond_um < crescent_um) * (1 - opening) * rng.uniform(0, 0.6)
    vessels = smoothstep(wander(rng, x, rng.uniform(100, 300)) + rng.uniform(0, 0.8))
    strip.transmission *= 1 - opening * vessels * rng.uniform(0.3, 0.95)
    strip.disc = opening
    strip.cup_rows = np.maximum(cup - 1, 0) * 90
    strip.ez = np.where(beyond_um > crescent_um, strip.ez, 0.0)
    strip.trusted = strip.trusted & (beyond_um > 0)
    strip.blobs.clear()
