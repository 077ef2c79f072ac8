"""Where training runs: on a GPU if there is one, which the cores then keep fed with examples."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch.utils.data import DataLoader

from grid import Random

DEVICE = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def batches[Batch](
    make: Callable[[Random, int], Batch], steps: range, seed: int
) -> Iterator[tuple[int, Batch]]:
    """Each step with its batch, which depends on the seed and the step alone."""

    def of_step(step: int) -> tuple[int, Batch]:
        return step, make(np.random.default_rng([seed, step]), step)

    workers = 0 if DEVICE.type == "cpu" else torch.get_num_threads() - 1
    return iter(DataLoader(steps, batch_size=None, collate_fn=of_step, num_workers=workers))
