"""From a strip of retina to a B-scan: membranes, shadows, blur, speckle and a display curve."""

from functools import cache

import numpy as np

from anatomy import Layer, Strip
from grid import UM_DEEP, Array, Random, log_uniform, smoothstep, wander
from painting import blur, coarsen, paint_blobs, paint_curve, shade

# A shadow that leaves less than this share of the contrast hides the EZ.
HIDING_TRANSMISSION = 0.2


@cache
def _speckle_sheets() -> list[Array]:
    rng = np.random.default_rng(0)
    grains = [(0.0, 0.0), (0.15, 0.0), (0.25, 0.05), (0.33, 0.15)]
    sheets = [blur(rng.standard_normal((1200, 900), np.float32), *grain) for grain in grains]
    return [sheet / sheet.std() for sheet in sheets]


def speckle(rng: Random, shape: tuple[int, ...]) -> Array:
    sheet = _speckle_sheets()[rng.integers(4)]
    x, y = (rng.integers(sheet.shape[axis] - shape[axis]) for axis in (0, 1))
    return sheet[x : x + shape[0], y : y + shape[1]]


def cast_shadows(strip: Strip, rng: Random) -> None:
    """Vessels and pigment, which darken what lies under them."""
    x = strip.x_um
    for _ in range(rng.poisson((x[-1] - x[0]) / 2500)):
        profile = np.exp(-(((x - rng.choice(x)) / log_uniform(rng, 20, 110)) ** 4))
        strip.transmission *= 1 - rng.uniform(0.2, 0.97) * profile


def draw(strip: Strip, rng: Random, edges: Array, rows: int, row_scale: float) -> Array:
    """The noise-free image, columns x rows. `row_scale` is its rows per working row."""
    x = strip.x_um
    image = strip.render(edges, rows)
    step_um = x[1] - x[0]
    for blobs in strip.blobs:
        shapes = blobs.shapes.copy()
        shapes[:, 0] = (shapes[:, 0] - x[0]) / step_um + 0.5
        shapes[:, 1] /= step_um
        paint_blobs(image, edges[blobs.first], edges[blobs.last + 1], shapes)
    ilm = edges[Layer.NFL]
    sigma, opacity = max(row_scale * rng.uniform(0.7, 1.4), 0.5), min(2 * row_scale, 1.0)
    if rng.random() < 0.2:  # an epiretinal membrane, bridging folds
        gap = np.maximum(wander(rng, x, rng.uniform(100, 600)), 0) * rng.uniform(0, 7) - 1
        cover = opacity * smoothstep(wander(rng, x, 2000) + 0.7)
        paint_curve(
            image, ilm - gap * row_scale, sigma, cover, strip.grey_at(rng.uniform(0.6, 1.2))
        )
    if rng.random() < 0.15:  # the detached back of the vitreous
        gap = rng.uniform(5, 60) * (1 + 0.9 * wander(rng, x, 2000))
        cover = opacity * (0.7 + 0.3 * wander(rng, x, 150))
        paint_curve(image, ilm - gap * row_scale, sigma, cover, strip.grey_at(rng.uniform(0, 0.6)))
    start = ilm + (edges[Layer.OPL] - ilm) * rng.uniform(0.2, 1)
    shade(image, start, strip.transmission, strip.source.vitreous_grey)
    return image


def obscure(image: Array, strip: Strip, rng: Random) -> Array:
    """A floater, a blink or the pupil's edge dims whole columns. Returns what they let through."""
    x = strip.x_um
    beyond_um = np.abs(x - rng.choice(x)) - log_uniform(rng, 60, 2500)
    depth = rng.choice([rng.uniform(0.3, 0.9), rng.uniform(0.9, 1)])
    light = 1 - depth * smoothstep(0.5 - beyond_um / log_uniform(rng, 20, 700))
    floor = strip.source.vitreous_grey
    if rng.random() < 0.5:
        shade(image, np.full(len(x), -4.0), light, floor)
    else:  # on a logarithmic display, less light lowers every layer alike
        dimmed = image - ((1 - light) * (strip.source.bright_grey - floor))[:, None]
        np.maximum(dimmed, np.minimum(image, floor), out=image)
        light = smoothstep((light - 0.1) / 0.9)
    return np.asarray(light)


def expose(image: Array, rng: Random, noise_scale: float, grain: Random | None = None) -> Array:
    """Blurs across every seam, adds speckle, and applies some device's display curve.

    The B-scans of one volume share their device, `rng`, and differ in their `grain`.
    """
    image = blur(image, rng.uniform(0.03, 0.3), rng.uniform(0, 0.2))
    if rng.random() < 0.15:
        image = blur(image, 0.3, 0.1)
    noise = np.float32(noise_scale * log_uniform(rng, 0.012, 0.11))
    image += (
        speckle(grain or rng, image.shape)
        * noise
        * (1.15 - np.float32(rng.uniform(0, 0.8)) * image)
    )
    np.maximum(image, 0, out=image)
    if rng.random() < 0.8:
        image **= np.float32(log_uniform(rng, 0.55, 1.9))
    # Something brighter than the retina, such as bare sclera, can set the grey range.
    image *= np.float32(rng.uniform(0.75, 1.25) if rng.random() < 0.88 else rng.uniform(0.5, 0.75))
    image += np.float32(rng.uniform(-0.05, 0.08))
    return np.asarray(np.clip(image, 0, rng.choice([1.25, 1.0]), out=image))


def with_coarse_rows(image: Array, rng: Random) -> Array:
    """As in a scan that was exported with fewer rows. Flattening shifts each column's samples."""
    step_rows = rng.uniform(4.6, 11.8) / UM_DEEP
    phases = rng.uniform(0, 9) + rng.normal(0, 0.4) * np.arange(len(image))
    return np.asarray(coarsen(image, step_rows, rng.uniform(1, step_rows), phases))


def not_a_retina(rng: Random, columns: int, rows: int) -> Array:
    """Noise, blanks, stripes, clouds or overlapping shapes, which stand in for photographs."""
    x, y = np.arange(columns)[:, None], np.arange(rows)[None, :]
    kind = rng.integers(5)
    image = np.full((columns, rows), rng.random() * rng.choice([0.3, 1]))
    if kind in (1, 2):
        stretch = log_uniform(rng, 0.3, 6)
        frequency = np.hypot(np.fft.fftfreq(columns)[:, None] * stretch, np.fft.rfftfreq(rows))
        spectrum = np.fft.rfft2(speckle(rng, image.shape)) / (frequency + 0.004) ** rng.uniform(
            0.7, 2.2
        )
        cloud = np.fft.irfft2(spectrum, image.shape)
        image = (cloud - cloud.mean()) / cloud.std() * rng.uniform(0.1, 0.4) + rng.uniform(0.1, 0.6)
    if kind in (2, 3):
        for _ in range(rng.integers(1, 25)):
            across = np.abs(x - rng.uniform(0, columns)) / log_uniform(rng, 2, 2 * columns)
            down = np.abs(y - rng.uniform(0, rows)) / log_uniform(rng, 0.6, rows / 2)
            image[
                np.maximum(across, down) < 1 if rng.random() < 0.5 else across**2 + down**2 < 1
            ] = rng.random()
    if kind == 4:
        wave = np.sin((y + x * rng.normal(0, 0.4)) / log_uniform(rng, 0.6, 60) + rng.uniform(0, 7))
        image = 0.5 + 0.5 * np.clip(wave * log_uniform(rng, 1, 8) - rng.random(), -1, 1)
    image = image + speckle(rng, image.shape) * log_uniform(rng, 0.003, 0.3 if kind == 0 else 0.1)
    return np.asarray(np.clip(image, 0, 1.25), np.float32)
