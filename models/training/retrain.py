"""Trains the default method from scratch and validates it. Run it again to resume."""

import argparse
import shutil
import subprocess
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch

import labels
import model_labels
from export import export
from grid import log_uniform
from held_out import write_eyes
from sources import Source
from train import STEPS_PER_CHECKPOINT, train

# Scans without lines are labelled once by a network that knows few eyes, and again by a better one.
LABELLING_AT = (0.1, 0.42)
COOLING_SHARE = 0.5
# No real island's edge is among the examples, and the tracer is too timid at real ones. The finished
# network overstates the odds of EZ by this factor, which was chosen on the real eyes of the card.
EZ_ODDS_FACTOR = 2.3
SYNTHETIC_EYES = 50
DATA_FOLDERS = (
    "healthy-traced",
    "clinic-bscans",
    "rp-late",
    "structure-function",
    "rp340-window-models",
)
# The tests, the teaching cases and `ezmap validate` use other seeds.
FIRST_SYNTHETIC_SEED = 900_000


@dataclass
class Retraining:
    ezmap: Path
    data: Path
    work: Path

    def command(self, *words: object, may_refuse_scans: bool = False) -> str:
        line = [str(word) for word in (self.ezmap, *words)]
        done = subprocess.run(line, stdout=subprocess.PIPE, text=True, check=False)
        if not (may_refuse_scans and done.returncode == 1):
            done.check_returncode()
        return done.stdout

    def once(self, name: str, stage: Callable[[], None]) -> None:
        stamp = self.work / f"{name}.done"
        if not stamp.exists():
            print(name, flush=True)
            stage()
            stamp.touch()

    def replace_sources(self, sources: list[Source], *patterns: str) -> None:
        if not sources:
            raise SystemExit(f"No source could be made for {', '.join(patterns)}.")
        folder = self.work / "sources"
        folder.mkdir(exist_ok=True)
        for pattern in patterns:
            for stale in folder.glob(pattern):
                stale.unlink()
        for source in sources:
            source.save(folder)

    def add_traced_eyes(self) -> None:
        images, tensors = self.data / "healthy-traced/images", self.work / "traced"
        self.command("tensors", images, "--each-image", "--scale", "11.6,3.87", "--out", tensors)
        self.replace_sources(list(labels.traced_sources(self.data, tensors)), "s[0-9]*")

    def add_synthetic_eyes(self) -> None:
        """The eyes of `ezmap simulate`, which teaching and tests rely on being measured well."""
        folder, rng = self.work / "synthetic", np.random.default_rng(0)
        folder.mkdir(exist_ok=True)
        for index in range(SYNTHETIC_EYES):
            area_mm2 = log_uniform(rng, 0.2, 35)
            options = {
                "--out": folder / f"synthetic-{index}.vol",
                "--seed": FIRST_SYNTHETIC_SEED + index,
                "--ez-area": area_mm2,
                "--bscans": 6,
                "--span-mm": area_mm2**0.5 + rng.uniform(0.1, 0.7),
                "--width": rng.choice([512, 768, 1536]),
                "--oedema": max(rng.uniform(-0.8, 1), 0),
                "--signal": min(rng.uniform(0.2, 1.8), 1),
                "--shift-x": rng.uniform(-0.9, 0.4),
            }
            self.command("simulate", *(f"{name}={value}" for name, value in options.items()))
        self.command("tensors", *sorted(folder.glob("*.vol")), "--out", folder)
        self.replace_sources(list(labels.synthetic_sources(folder)), "synthetic-*")

    def export_candidate(self, ez_odds_factor: float = 1) -> Path:
        export(self.work / "checkpoint.pt", self.work / "candidate", ez_odds_factor)
        return self.work / "candidate"

    def label(self, models: Path, name: str, scans: list[Path], *options: str) -> Path:
        """Returns the folder that holds what these networks say of the scans."""
        tensors = self.work / name
        shutil.rmtree(tensors, ignore_errors=True)
        words = [*scans, *options, "--models", models, "--out", tensors]
        self.command("tensors", *words, may_refuse_scans=True)
        return tensors

    def clinic_eyes(self, models: Path, split: str, classes: Iterable[str]) -> list[Source]:
        scans = [path for name in classes for path in self.data.glob(f"clinic-bscans/{name}-*")]
        scans = sorted(path for path in scans if model_labels.split_of(path.stem) == split)
        tensors = self.label(models, f"clinic-{split}", scans, "--each-image")
        return list(model_labels.clinic_sources(self.data, scans, tensors))

    def add_model_labelled_eyes(self, models: Path) -> None:
        classes = model_labels.KIND_OF_CLASS
        sources = self.clinic_eyes(models, "train", classes)
        self.replace_sources(sources, *(f"{name}-*" for name in classes))

        scans = sorted(self.data.glob("rp-late/no-ez/*.png"))
        tensors = self.label(models, "degenerate", scans, "--each-image", "--scale=5.8,3.872")
        sources = list(model_labels.degenerate_sources(self.data, scans, tensors))
        self.replace_sources(sources, "degenerate-*")

        scans = sorted(self.data.glob("structure-function/atrophy-*/oct"))
        sources = list(model_labels.atrophy_sources(self.label(models, "atrophy", scans)))
        self.replace_sources(sources, "atrophy-*")

    def hold_out(self, models: Path, split: str) -> None:
        eyes = self.clinic_eyes(models, split, ["NORMAL"])
        write_eyes(eyes, self.work / f"held-out-{split}", split)

    def validate(self, split: str) -> None:
        candidate = self.export_candidate(EZ_ODDS_FACTOR)
        sheet = self.work / f"worst-{split}.html"
        self.once(f"held-out-{split}", partial(self.hold_out, candidate, split))
        inputs = ["--data", self.data, "--held-out", self.work / f"held-out-{split}"]
        print(
            self.command(
                "validate", *inputs, "--split", split, "--models", candidate, "--sheet", sheet
            )
        )
        print(f"The networks are in {candidate}. Look at {sheet} before using them.")

    def run(self, steps: int, seed: int, split: str) -> None:
        self.work.mkdir(parents=True, exist_ok=True)
        self.once("traced-eyes", self.add_traced_eyes)
        self.once("synthetic-eyes", self.add_synthetic_eyes)
        for share in LABELLING_AT:
            step = max(round(steps * share / STEPS_PER_CHECKPOINT), 1) * STEPS_PER_CHECKPOINT
            train(self.work, step, 0, seed)
            self.once(
                f"labels-at-{step}", lambda: self.add_model_labelled_eyes(self.export_candidate())
            )
        train(self.work, steps, round(steps * COOLING_SHARE), seed)
        self.validate(split)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="./run train", description=__doc__)
    parser.add_argument("--ezmap", type=Path, required=True, help="the command")
    parser.add_argument("--data", type=Path, required=True, help="see docs/models.md")
    parser.add_argument("--work", type=Path, required=True, help="sources, checkpoint and results")
    parser.add_argument("--steps", type=int, default=32_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--split", choices=["tune", "test"], default="tune", help="to validate on")
    parser.add_argument("--threads", type=int, default=1, help="another number rounds differently")
    parser.add_argument("--only-held-out", action="store_true", help="simulate eyes to validate on")
    given = parser.parse_args()
    for needed in DATA_FOLDERS:
        if not (given.data / needed).is_dir():
            parser.error(f"{given.data} lacks {needed}. Set EZMAP_DATA: see docs/models.md.")
    torch.set_num_threads(given.threads)
    retraining = Retraining(given.ezmap, given.data, given.work)
    if given.only_held_out:
        retraining.hold_out(Path(__file__).parents[1], given.split)
    else:
        retraining.run(given.steps, given.seed, given.split)
