"""The training loop: seeded by step, so that a resumed run equals an unbroken one."""

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

import network
from grid import COLUMNS_PER_CELL, Random
from hardware import DEVICE, batches
from muon import muon_step
from samples import Sample, Sampler
from sources import load_sources

STEPS_PER_CHECKPOINT = 200
# Rows, columns and crops of a batch, taken in turn. Tall bands are for oedema.
BAND_BATCHES = [
    (112, 128, 10),
    (128, 128, 9),
    (128, 96, 12),
    (160, 128, 7),
    (112, 96, 13),
    (128, 192, 6),
    (144, 96, 11),
    (112, 128, 10),
    (208, 96, 7),
    (128, 128, 9),
    (112, 96, 13),
    (272, 96, 6),
]
FRAME_BATCHES = [(128, 64, 16), (128, 96, 12), (96, 48, 20), (160, 64, 12)]
TRACER_LOSS_WEIGHTS = [1, 0.1, 2.5, 1, 0.7]


def stacked(samples: Sequence[object], field: str) -> Tensor:
    values = np.stack([getattr(one, field) for one in samples], dtype=np.float32)
    return torch.from_numpy(values).to(DEVICE, non_blocking=True)


def _per_cell(samples: list[Sample], field: str) -> Tensor:
    return stacked(samples, field).unflatten(2, (-1, COLUMNS_PER_CELL)).mean(3)


def losses(model: network.LineNetwork, samples: list[Sample]) -> Tensor:
    """Cross-entropy over depth, distance to the line in rows, and the three column flags."""
    images = stacked(samples, "image").transpose(1, 2)[:, None]
    row_scores, column_scores = model(images.contiguous(memory_format=torch.channels_last))
    log_p = functional.log_softmax(model.by_row(row_scores), dim=3)
    lines, weights = _per_cell(samples, "lines"), _per_cell(samples, "line_weights")
    rows = torch.arange(log_p.shape[3], device=DEVICE)
    near = (lines[..., None].floor() + rows[:5] - 2).clamp(0, len(rows) - 1)
    target = torch.softmax(-0.5 * ((near + 0.5 - lines[..., None]) / 0.7) ** 2, dim=3)
    entropy = -(target * log_p.gather(3, near.long())).sum(3)
    distance = (log_p.exp() @ (rows + 0.5) - lines).abs()
    flags = functional.binary_cross_entropy_with_logits(
        column_scores[:, :, 0],
        _per_cell(samples, "flags"),
        _per_cell(samples, "flag_weights"),
        reduction="none",
    )
    of_lines = torch.stack([(entropy * weights).mean(), (distance * weights).mean()])
    return torch.cat([of_lines, flags.mean((0, 2))])


class Trainer:
    """One network with its optimisers and a running average of its weights."""

    def __init__(
        self, model: nn.Module, loss_weights: list[float], losses: Callable[..., Tensor] = losses
    ) -> None:
        self.losses = losses
        self.model = model.to(DEVICE, memory_format=torch.channels_last)
        self.loss_weights = torch.tensor(loss_weights, device=DEVICE)
        outer = ("stem", "row_scores", "attention", "column_scores")
        named = list(model.named_parameters())
        hidden = {name for name, value in named if value.ndim == 4 and not name.startswith(outer)}
        self.matrices: list[Tensor] = [value for name, value in named if name in hidden]
        self.momenta = [torch.zeros_like(value) for value in self.matrices]
        rest = [value for name, value in named if name not in hidden]
        self.adam = torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0.005, fused=True)
        self.average = {key: value.clone() for key, value in model.state_dict().items()}
        self.recent: list[Tensor] = []

    def step(self, samples: object, rate: float) -> None:
        self.model.zero_grad()
        parts = self.losses(self.model, samples)
        (parts @ self.loss_weights).backward()
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 3.0, foreach=True)
        self.adam.param_groups[0]["lr"] = 0.006 * rate
        self.adam.step()
        muon_step(self.matrices, self.momenta, 0.02 * rate, 0.03)
        self.recent.append(parts.detach())
        if len(self.recent) % 5 == 0:
            for key, value in self.model.state_dict().items():
                if value.is_floating_point():
                    self.average[key].lerp_(value, 0.04)

    def state(self) -> dict[str, Any]:
        return {
            "model": self.model.state_dict(),
            "adam": self.adam.state_dict(),
            "momenta": self.momenta,
            "average": self.average,
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.model.load_state_dict(state["model"])
        self.adam.load_state_dict(state["adam"])
        self.momenta, self.average = state["momenta"], state["average"]

    def report(self) -> str:
        means, self.recent = torch.stack(self.recent).mean(0), []
        return " ".join(f"{value:.4f}" for value in means)


def train(work: Path, last_step: int, cooling_steps: int, seed: int) -> None:
    """Takes work/checkpoint.pt to last_step; the rate falls to 0 in the last cooling_steps."""
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    sampler = Sampler(load_sources(work / "sources", "train"))
    trainers = {
        "tracer": Trainer(network.tracer(), TRACER_LOSS_WEIGHTS),
        "locator": Trainer(network.locator(), [1, 0.1, 0.7, 0.7, 0.3]),
    }
    checkpoint, done = work / "checkpoint.pt", 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=DEVICE)
        done = saved["step"]
        for name, trainer in trainers.items():
            trainer.restore(saved[name])

    def batch(rng: Random, step: int) -> dict[str, list[Sample]]:
        rows, columns, crops = BAND_BATCHES[step % len(BAND_BATCHES)]
        samples = {"tracer": [sampler.band(rng, columns, rows) for _ in range(crops)]}
        if step % 4 == 0:
            rows, columns, crops = FRAME_BATCHES[step // 4 % len(FRAME_BATCHES)]
            samples["locator"] = [sampler.frame(rng, columns, rows) for _ in range(crops)]
        return samples

    started = time.monotonic()
    for step, samples in batches(batch, range(done + 1, last_step + 1), seed):
        cooling = 0.01 + (last_step - step) / cooling_steps if cooling_steps else 1.0
        for name, of_network in samples.items():
            trainers[name].step(of_network, min(step / 60, 1.0, cooling))
        if step % STEPS_PER_CHECKPOINT == 0 or step == last_step:
            reports = " | ".join(f"{name} {one.report()}" for name, one in trainers.items())
            print(
                f"step {step}/{last_step} {time.monotonic() - started:.0f} s | {reports}",
                flush=True,
            )
            state = {name: trainer.state() for name, trainer in trainers.items()}
            torch.save({"step": step, **state}, checkpoint.with_suffix(".partial"))
            checkpoint.with_suffix(".partial").replace(checkpoint)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--last-step", type=int, required=True)
    parser.add_argument("--cooling-steps", type=int, default=0)
    parser.add_argument("--seed", type=int, default=1)
    train(**vars(parser.parse_args()))
