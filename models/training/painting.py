"""The simulator's pixel loops. Images here are columns x rows, so that an A-scan is contiguous."""

import math

import numpy as np
from numba import njit

from grid import Array


@njit(cache=True, fastmath=True, inline="always")
def _sum_to(running: Array, depth: float) -> float:
    depth = min(max(depth, 0.0), len(running) - 1.001)
    row = int(depth)
    return float(running[row] + (depth - row) * (running[row + 1] - running[row]))


@njit(cache=True, fastmath=True)
def restack(
    running_sum: Array,
    columns: Array,
    old: Array,
    new: Array,
    gain: Array,
    offset: Array,
    rows: int,
) -> Array:
    """Moves each layer from its `old` edges to its `new` ones, averaging over each pixel."""
    image = np.zeros((len(columns), rows), np.float32)
    for x in range(len(columns)):
        running = running_sum[columns[x]]
        for layer in range(len(gain)):
            top, bottom = new[layer, x], new[layer + 1, x]
            if bottom - top < 1e-3:
                continue
            rate = max(old[layer + 1, x] - old[layer, x], 0.05) / (bottom - top)
            start = max(top, 0.0)
            before = _sum_to(running, old[layer, x] + (start - top) * rate)
            for row in range(int(start), min(math.ceil(bottom), rows)):
                end = min(row + 1.0, bottom)
                after = _sum_to(running, old[layer, x] + (end - top) * rate)
                image[x, row] += gain[layer, x] * (after - before) / rate
                image[x, row] += offset[layer, x] * (end - start)
                start, before = end, after
    return image


@njit(cache=True, fastmath=True)
def paint_curve(image: Array, depth: Array, sigma: float, opacity: Array, grey: float) -> None:
    for x in range(image.shape[0]):
        if opacity[x] > 0.01:
            first, last = int(depth[x] - 3 * sigma), int(depth[x] + 3 * sigma) + 1
            for row in range(max(first, 0), min(last, image.shape[1])):
                weight = opacity[x] * math.exp(-0.5 * ((row + 0.5 - depth[x]) / sigma) ** 2)
                image[x, row] += weight * (grey - image[x, row])


@njit(cache=True, fastmath=True)
def paint_blobs(image: Array, top: Array, bottom: Array, blobs: Array) -> None:
    """A blob is (column, half width, centre, half height, grey); depths are shares of a layer."""
    for blob in blobs:
        column, half_width, centre, half_height, grey = blob[0], blob[1], blob[2], blob[3], blob[4]
        first, last = int(column - half_width), int(column + half_width) + 1
        for x in range(max(first, 0), min(last, image.shape[0])):
            across = abs(x + 0.5 - column) / half_width
            if across >= 1:
                continue
            thickness = bottom[x] - top[x]
            middle = top[x] + centre * thickness
            reach = half_height * thickness * math.sqrt(1 - across**3)
            cover = min((1 - across) * half_width + 0.3, 1.0)
            for row in range(
                max(int(middle - reach), 0), min(int(middle + reach) + 1, image.shape[1])
            ):
                weight = cover * min(max((reach - abs(row + 0.5 - middle)) * 0.7 + 0.3, 0.0), 1.0)
                image[x, row] += weight * (grey - image[x, row])


@njit(cache=True, fastmath=True)
def shade(image: Array, start: Array, transmission: Array, floor: float) -> None:
    """Dims each column towards `floor`, fading in over four rows from `start`."""
    for x in range(image.shape[0]):
        if transmission[x] < 0.995:
            for row in range(max(int(start[x]), 0), image.shape[1]):
                loss = (1 - transmission[x]) * min((row + 1 - start[x]) * 0.25, 1.0)
                image[x, row] -= loss * (image[x, row] - floor)


@njit(cache=True, fastmath=True)
def blur(image: Array, down: float, across: float) -> Array:
    """A 3 x 3 blur; `down` and `across` are the weights of each neighbour."""
    columns, rows = image.shape
    result = np.empty_like(image)
    mixed = np.empty(rows, np.float32)
    for x in range(columns):
        left, right = image[max(x - 1, 0)], image[min(x + 1, columns - 1)]
        for row in range(rows):
            mixed[row] = image[x, row] * (1 - 2 * across) + across * (left[row] + right[row])
        result[x, 0], result[x, rows - 1] = mixed[0], mixed[rows - 1]
        for row in range(1, rows - 1):
            result[x, row] = mixed[row] * (1 - 2 * down) + down * (mixed[row - 1] + mixed[row + 1])
    return result


@njit(cache=True, fastmath=True)
def coarsen(image: Array, step_rows: float, window_rows: float, phases: Array) -> Array:
    """As if sampled every `step_rows`, each sample the mean of a window, and interpolated back."""
    columns, rows = image.shape
    result = np.empty_like(image)
    running = np.zeros(rows + 1, np.float32)
    samples = np.empty(int(rows / step_rows) + 3, np.float32)
    for x in range(columns):
        for row in range(rows):
            running[row + 1] = running[row] + image[x, row]
        first = -(phases[x] % step_rows)
        for i in range(len(samples)):
            top = min(max(first + i * step_rows - window_rows / 2, 0.0), rows - window_rows)
            samples[i] = (_sum_to(running, top + window_rows) - _sum_to(running, top)) / window_rows
        for row in range(rows):
            position = (row + 0.5 - first) / step_rows
            i = int(position)
            result[x, row] = samples[i] + (position - i) * (samples[i + 1] - samples[i])
    return result
