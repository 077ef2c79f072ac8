"""Trains one published network on the default model's sources, and writes it as an .onnx file."""

import argparse
import copy
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from torch import Tensor, nn
from torch.nn import functional

import published_samples as examples_of
from export import save_with_half_weights, to_onnx
from grid import Random
from hardware import DEVICE, batches
from published_networks import (
    CLUSTER_BSCANS,
    CLUSTER_CELL_ROWS,
    PATCH_SIDE,
    TILE_COLUMNS,
    TILE_ROWS,
    Doctad,
    UNet,
    WindowNetwork,
)
from published_samples import Bands, Example
from samples import Sampler
from sources import load_sources
from train import Trainer, stacked

STEPS_PER_CHECKPOINT = 100
COOLING_SHARE = 0.6
# DOCTAD sees whole clusters in this last share of its steps.
WHOLE_CLUSTER_SHARE = 0.12
# DOCTAD learns to overstate EZ's odds by this, or its threshold of 0.95 would shrink every island.
EZ_ODDS_FACTOR = 8


@dataclass
class Recipe:
    network: Callable[[], nn.Module]
    batch: Callable[[Bands, Random, int], list[Example]]
    steps: int
    rate: float
    input_shape: tuple[int, ...]
    axes: dict[str, dict[int, str]]


RECIPES = {
    "unet": Recipe(
        UNet,
        examples_of.tiles,
        9000,
        0.5,
        (1, 1, TILE_ROWS, TILE_COLUMNS),
        {"tiles": {0: "n"}, "classes": {0: "n"}},
    ),
    "window": Recipe(
        WindowNetwork,
        examples_of.patches,
        3200,
        0.7,
        (1, 1, PATCH_SIDE, PATCH_SIDE),
        {"patches": {0: "n"}, "probabilities": {0: "n"}},
    ),
    "doctad": Recipe(
        Doctad,
        examples_of.whole_strips,
        8500,
        0.5,
        (1, CLUSTER_BSCANS, TILE_ROWS, 64),
        {"strips": {0: "n", 3: "columns"}, "probabilities": {0: "n", 3: "clusters"}},
    ),
}


def cross_entropy(model: nn.Module, examples: list[Example]) -> Tensor:
    images = stacked(examples, "image").contiguous(memory_format=torch.channels_last)
    if isinstance(model, Doctad):
        whole = images.shape[2] == TILE_ROWS
        # Mostly empty rows would upset the batch norms, which have settled on the outer retina.
        model.train(not whole)
        scores = model.every_fourth(images, 0 if whole else examples_of.OUTER_ROWS.start)
        scores = scores - torch.tensor([0, math.log(EZ_ODDS_FACTOR)], device=DEVICE)[:, None, None]
    else:
        scores = model(images)
    entropy = -(stacked(examples, "target") * functional.log_softmax(scores, 1)).sum(1)
    return (entropy * stacked(examples, "weight")).mean()[None]


@torch.no_grad()
def _averaged_loss(trainer: Trainer, hold_out: Sequence[object]) -> float:
    model = copy.deepcopy(trainer.model).eval()
    model.load_state_dict(trainer.average)
    total = sum(float(trainer.losses(model, batch) @ trainer.loss_weights) for batch in hold_out)
    return total / len(hold_out)


def run_steps(
    trainer: Trainer,
    batch: Callable[[Random, int], object],
    steps: int,
    rate: float,
    checkpoint: Path,
    seed: int,
    hold_out: Sequence[object] = (),
) -> None:
    """Leaves the model with the weights that did best on the hold-out batches, or else the last.

    Steps are seeded, so a run that resumes from `checkpoint` equals an unbroken one.
    """
    torch.set_flush_denormal(True)
    done, best, least_loss = 0, trainer.average, math.inf
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=DEVICE)
        done, best, least_loss = saved["step"], saved["best"], saved["least_loss"]
        trainer.restore(saved)
        print(f"  resuming after step {done}", flush=True)
    started = time.monotonic()
    for step, examples in batches(batch, range(done + 1, steps + 1), seed):
        share = min(step / 60, 1.0, 0.01 + (steps - step) / (COOLING_SHARE * steps))
        trainer.step(examples, rate * share)
        if step % STEPS_PER_CHECKPOINT != 0 and step != steps:
            continue
        minutes = (time.monotonic() - started) / (step - done) * (steps - step) / 60
        loss = _averaged_loss(trainer, hold_out) if hold_out else math.inf
        if loss <= least_loss:
            best, least_loss = copy.deepcopy(trainer.average), loss
        held = f", hold-out loss {loss:.4f}" if hold_out else ""
        print(
            f"  step {step}/{steps}, {minutes:.1f} min left, losses {trainer.report()}{held}",
            flush=True,
        )
        state = {"step": step, "best": best, "least_loss": least_loss, **trainer.state()}
        torch.save(state, checkpoint.with_suffix(".partial"))
        checkpoint.with_suffix(".partial").replace(checkpoint)
    trainer.model.load_state_dict(best)


def train_published(name: str, bands: Bands, steps: int, checkpoint: Path, seed: int) -> nn.Module:
    torch.manual_seed(seed)
    recipe = RECIPES[name]
    model = recipe.network()
    for layer in model.modules():
        if isinstance(layer, nn.Conv2d) and layer.bias is not None:
            nn.init.xavier_uniform_(layer.weight)
    if isinstance(model, Doctad):  # rows that are not shown at first start without a say
        rows = torch.arange(0, TILE_ROWS, CLUSTER_CELL_ROWS)
        shown = (rows >= examples_of.OUTER_ROWS.start) & (rows < examples_of.OUTER_ROWS.stop)
        model.full.weight.data *= shown[:, None]

    def batch(rng: Random, step: int) -> list[Example]:
        early = name == "doctad" and step < (1 - WHOLE_CLUSTER_SHARE) * steps
        return (examples_of.outer_strips if early else recipe.batch)(bands, rng, step)

    run_steps(Trainer(model, [1.0], cross_entropy), batch, steps, recipe.rate, checkpoint, seed)
    return model.cpu().eval()


def published_onnx(name: str, model: nn.Module) -> onnx.ModelProto:
    recipe = RECIPES[name]
    with_softmax = nn.Sequential(model, nn.Softmax(1))
    return to_onnx(with_softmax, torch.zeros(recipe.input_shape), recipe.axes)


@torch.no_grad()
def compare_with_file(name: str, model: nn.Module, file: Path, bands: Bands) -> None:
    """Stops unless the file, with its 16-bit weights, answers as the PyTorch network does."""
    rng = np.random.default_rng(0)
    # Step 5 gives the U-Net whole tiles.
    examples = [one for _ in range(8) for one in RECIPES[name].batch(bands, rng, 5)]
    images = stacked(examples, "image").cpu()
    session = onnxruntime.InferenceSession(file)
    found = torch.as_tensor(session.run(None, {session.get_inputs()[0].name: images.numpy()})[0])
    expected = torch.softmax(model(images), 1)
    changed = float((found.argmax(1) != expected.argmax(1)).float().mean())
    print(f"ONNX Runtime against PyTorch: {changed:.4%} of the classes differ")
    if name == "unet":
        rows = float((found - expected).sum(2).cumsum(1)[:, :-1].abs().mean())
        print(f"  and the layers' edges by {rows:.4f} px on average")
    if changed > 0.005:
        raise SystemExit(f"{file} does not answer as its network does.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="./run train-published", description=__doc__)
    parser.add_argument("work", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("name", choices=RECIPES)
    parser.add_argument("file", type=Path)
    parser.add_argument("--steps", type=int)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1, help="another number rounds differently")
    given = parser.parse_args()
    torch.set_num_threads(given.threads)
    if not (given.work / "sources").is_dir():
        parser.error("./run train makes the sources: run it first")
    sampler = Sampler(load_sources(given.work / "sources", "train"))
    trained = train_published(
        given.name,
        sampler,
        given.steps or RECIPES[given.name].steps,
        given.work / f"{given.name}.pt",
        given.seed,
    )
    save_with_half_weights(published_onnx(given.name, trained), given.file)
    compare_with_file(given.name, trained, given.file, sampler)
