"""Fits a method to a site's own gradings, and reports its agreement before and after.

Run it again with the same options to resume. docs/site-training.md explains it.
"""

import argparse
import csv
import hashlib
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from torch import nn

import network
from export import line_network_onnx, save_with_half_weights
from fine_tuning import load_weights, without_batch_norms
from grid import Random
from site_samples import SiteBands, SiteScan
from site_split import Split, splits
from train import BAND_BATCHES, TRACER_LOSS_WEIGHTS, Trainer
from train_published import RECIPES, cross_entropy, published_onnx, run_steps

MODELS = Path(__file__).resolve().parent.parent
NETWORKS = {
    "default": ["tracer"],
    "unet": ["unet"],
    "hybrid": ["unet", "window"],
    "doctad": ["doctad"],
}
# Of the rate that trains from scratch.
FINE_TUNING_RATE = 0.08
HOLD_OUT_BATCHES = 12

Row = dict[str, Any]


def _exported(name: str, model: nn.Module) -> Any:
    return line_network_onnx(model) if name == "tracer" else published_onnx(name, model)


def _shipped_file(name: str) -> Path:
    return MODELS / ("default_tracer.onnx" if name == "tracer" else f"{name}.onnx")


def _batch(name: str, bands: SiteBands, rng: Random, step: int) -> object:
    if name != "tracer":
        return RECIPES[name].batch(bands, rng, step)
    rows, columns, crops = BAND_BATCHES[step % len(BAND_BATCHES)]
    return [bands.band(rng, columns, rows) for _ in range(crops)]


def _sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@dataclass
class SiteTraining:
    ezmap: Path
    studies: list[Path]
    scans: list[Path]
    out: Path
    method: str
    cross_validate: bool
    steps: int
    seed: int

    def command(self, *words: object) -> str:
        line = [str(word) for word in (self.ezmap, *words)]
        done = subprocess.run(line, stdout=subprocess.PIPE, text=True, check=False)
        if done.returncode != 0:
            raise SystemExit(done.stdout or done.returncode)
        return done.stdout

    def rows_once(self, name: str, subcommand: str, *options: object) -> list[Row]:
        """What a subcommand prints about the site's scans, kept for a resumed run."""
        file = self.out / "work" / f"{name}.json"
        if not file.exists():
            scans = (f"--scans={path}" for path in self.scans)
            text = self.command(subcommand, *self.studies, *scans, *options)
            file.with_suffix(".partial").write_text(text)
            file.with_suffix(".partial").replace(file)
        return [json.loads(line) for line in file.read_text().splitlines()]

    def claim_folder(self) -> None:
        """Checkpoints made from other gradings or another split must never be resumed."""
        settings = {
            "inputs": [_sha256(path) for path in self.studies],
            "start": [_sha256(_shipped_file(name)) for name in NETWORKS[self.method]],
            "options": [self.method, self.cross_validate, self.steps, self.seed],
            "scans": [str(path.resolve()) for path in self.scans],
        }
        file = self.out / "work/settings.json"
        started = any(self.out.glob("work/*.pt")) or any(self.out.glob("*.onnx"))
        if started and not (file.exists() and json.loads(file.read_text()) == settings):
            raise SystemExit(
                f"{self.out} holds a run with other inputs or options. Choose another --out."
            )
        if not started:
            (self.out / "work/scans.json").unlink(missing_ok=True)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(settings))

    def participants(self) -> dict[str, list[SiteScan]]:
        found: dict[str, list[SiteScan]] = {}
        work = self.out / "work"
        without_lines = 0
        for row in self.rows_once("scans", "site-tensors", "--out", work):
            scan = SiteScan.load(work / row["scan"], row["pattern"] in ("raster", None))
            if self.method in ("unet", "hybrid") and not scan.has_lines():
                without_lines += 1
            else:
                found.setdefault(row["participant"], []).append(scan)
        if without_lines:
            print(f"Scans left out, as {self.method} learns from lines: {without_lines}")
        return found

    def fit(self, name: str, train: SiteBands, hold_out: SiteBands, file: Path) -> None:
        model = without_batch_norms(
            network.tracer() if name == "tracer" else RECIPES[name].network()
        )
        load_weights(model, _exported(name, model), _shipped_file(name))
        if name == "tracer":
            trainer = Trainer(model, TRACER_LOSS_WEIGHTS)
        else:
            trainer = Trainer(model, [1.0], cross_entropy)
        rng = np.random.default_rng(self.seed)
        run_steps(
            trainer,
            lambda rng, step: _batch(name, train, rng, step),
            self.steps,
            FINE_TUNING_RATE,
            self.out / "work" / f"{file.stem}.pt",
            self.seed,
            [_batch(name, hold_out, rng, step) for step in range(HOLD_OUT_BATCHES)],
        )
        save_with_half_weights(_exported(name, model.cpu()), file)

    def score(self, name: str, participants: list[str], models: list[Path]) -> list[Row]:
        options = [f"--participant={one}" for one in participants]
        options += [f"--model={file}" for file in models]
        return self.rows_once(name, "site-score", "--method", self.method, *options)

    def run_split(
        self, label: str, split: Split, scans: dict[str, list[SiteScan]]
    ) -> tuple[list[Path], list[Row]]:
        files = [self.out / f"{label}_{name}.onnx" for name in NETWORKS[self.method]]
        train, hold_out = (
            SiteBands([scans[one] for one in part]) for part in (split.train, split.hold_out)
        )
        for name, file in zip(NETWORKS[self.method], files, strict=True):
            print(f"{file.name}: training on {len(split.train)} participants", flush=True)
            self.fit(name, train, hold_out, file)
        if not split.test:
            return files, []
        print(f"Scoring on {len(split.test)} other participants", flush=True)
        before = self.score(f"{label}_before", split.test, [])
        after = self.score(f"{label}_after", split.test, files)
        return files, [
            {
                "participant": old["participant"],
                "scan": old["scan"],
                "reader_mm2": old["reader_mm2"],
                "before_mm2": old["model_mm2"],
                "after_mm2": new["model_mm2"],
                "before_dice": old["dice"],
                "after_dice": new["dice"],
            }
            for old, new in zip(before, after, strict=True)
        ]

    def report(self, rows: list[Row]) -> str:
        table = self.out / "scores.csv"
        with table.open("w", newline="", encoding="utf-8-sig") as stream:
            writer = csv.DictWriter(stream, rows[0], quoting=csv.QUOTE_STRINGS)
            writer.writeheader()
            # The apostrophe keeps a spreadsheet from running a label as a formula.
            writer.writerows(
                row | {"participant": "'" * (row["participant"][0] in "=+-@") + row["participant"]}
                for row in rows
            )
        columns = ["--a=before_mm2", "--a=after_mm2", "--b=reader_mm2", "--id=participant"]
        columns += ["--dice=before_dice", "--dice=after_dice"]
        return self.command("agree", table, *columns, "--out", self.out)

    def write_card(self, files: list[Path], split: Split, tested: int, agreement: str) -> None:
        starts = [_shipped_file(name) for name in NETWORKS[self.method]]
        how = (
            f"Six-fold cross-validation over all {tested} participants: each was scored by a model "
            "that was trained as this one was, but without them."
            if self.cross_validate
            else f"Scored on {tested} participants who took no part in training."
        )
        facts = {
            "Files, with SHA-256": ", ".join(f"{file.name} {_sha256(file)}" for file in files),
            "Started from": ", ".join(f"{file.name} {_sha256(file)}" for file in starts),
            "Study files": ", ".join(_sha256(file) for file in self.studies),
            "Trained on": f"{len(split.train)} participants, {self.steps} steps, seed {self.seed}",
            "Best step chosen on": f"{len(split.hold_out)} other participants",
            "Use": f"`ezmap analyze SCANS {' '.join(f'--model {file.name}' for file in files)}`",
        }
        table = "".join(f"| {name} | {value} |\n" for name, value in facts.items())
        (self.out / "card.md").write_text(
            f"# The {self.method} method, fitted to this site's gradings\n\n"
            "For research. It follows the readers whom it learned from, on scans like theirs.\n\n"
            f"| | |\n|---|---|\n{table}\n"
            "The cards of the models that it started from name the public data that they learned "
            "from. Weights can reveal something of their training scans: share them as you would "
            f"the scans.\n\n## Agreement with the readers\n\n{how}\n\n```\n{agreement}```\n"
        )

    def run(self) -> None:
        self.claim_folder()
        scans = self.participants()
        plan = splits(list(scans), self.cross_validate, self.seed)
        rows: list[Row] = []
        for fold, split in enumerate(plan, 1):
            files, scored = self.run_split(
                "site" if fold == len(plan) else f"fold{fold}", split, scans
            )
            rows += scored
        agreement = self.report(rows)
        self.write_card(files, plan[-1], sum(len(split.test) for split in plan), agreement)
        names = ", ".join(file.name for file in files)
        print(f"\n{agreement}\n{self.out} holds {names}, card.md and the agreement report.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run train-site", description=__doc__)
    parser.add_argument("studies", type=Path, nargs="+", metavar="FILE.ezmap")
    parser.add_argument("--out", type=Path, required=True, help="a folder for the results")
    parser.add_argument(
        "--scans", type=Path, action="append", default=[], help="if the studies lack their images"
    )
    parser.add_argument("--method", choices=NETWORKS, default="default")
    parser.add_argument("--cross-validate", action="store_true", help="in six folds")
    parser.add_argument("--steps", type=int, default=1000, help="for each network and fold")
    parser.add_argument("--seed", type=int, default=1, help="of the split and the batches")
    parser.add_argument("--ezmap", type=Path, required=True, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.steps < 1 or given.seed < 0:
        parser.error("--steps is at least 1, and --seed at least 0")
    try:
        SiteTraining(**vars(given)).run()
    except OSError as error:
        raise SystemExit(f"{error.filename}: {error.strerror}.") from error
    except KeyboardInterrupt:
        raise SystemExit("Stopped. The same command resumes.") from None


if __name__ == "__main__":
    main()
