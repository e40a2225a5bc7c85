"""python -m training --prose DIR...: from the labels to the files that ship. A run that was stopped resumes."""

import argparse
import random
import shutil
from collections.abc import Sequence
from pathlib import Path

import torch

from memory_garden import Reporter
from memory_garden.models.local import LocalModels
from memory_garden.models.local.catalogue import CALIBRATION_FILE, SHIPPED, SUBJECTS_FILE, TAGGER_FILE
from training import base, calibrate, mistakes, subjects, tagger, writers
from training.tagger import Round

ROUNDS = (
    Round(
        2e-4, {"told": 120, "lookalike": 40, "prose": 150, "written": 130, "pair": 30, "paragraph": 70, "subject": 200}
    ),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prose", type=Path, nargs="+", required=True, help="folders that hold the writers' posts")
    parser.add_argument("--out", type=Path, default=base.RUNS / "latest")
    options = parser.parse_args()
    run(writers.load(options.prose), options.out)


def run(everyone: Sequence[writers.Writer], out: Path) -> None:
    learnt_from = [writer for writer in everyone if writer.name not in writers.HELD_OUT]
    folder = None
    for number, plan in enumerate(ROUNDS, 1):
        before, folder = folder, out / f"round-{number}"
        if not (folder / TAGGER_FILE).exists():
            folder.mkdir(parents=True, exist_ok=True)
            wrong = mistakes.of(_models(out / "round-1"), learnt_from, out / "mistakes.json") if before else []
            _seed(number)
            tagger.train(plan, learnt_from, wrong, before, folder)
    assert folder
    if not (folder / SUBJECTS_FILE).exists():
        _seed(0)
        subjects.train(_models(folder), learnt_from, folder)
    _seed(0)
    calibrate.train(_models(folder), [writer for writer in everyone if writer.name in writers.HELD_OUT], folder)
    for name in (TAGGER_FILE, SUBJECTS_FILE, CALIBRATION_FILE):
        shutil.copyfile(folder / name, SHIPPED / name)


def _models(trained: Path) -> LocalModels:
    """As users run them, in 8 bits."""
    base.files()
    models = LocalModels(trained / "models", str(base.DOWNLOADS), Reporter(), trained)
    models.fetch()
    return models


def _seed(number: int) -> None:
    random.seed(number)
    torch.manual_seed(number)


if __name__ == "__main__":
    main()
