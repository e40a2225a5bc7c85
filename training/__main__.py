"""python -m training --prose DIR...: from the labels to the files that ship. A run that was stopped resumes."""

import argparse
import random
import shutil
from collections.abc import Sequence
from pathlib import Path

import torch

from memory_garden import Reporter
from memory_garden.models.local import LocalModels
from memory_garden.models.local.catalogue import (
    BASES,
    CALIBRATION_FILE,
    JUDGE_FILE,
    SHIPPED,
    SUBJECTS_FILE,
    TAGGER_FILE,
)
from training import base, calibrate, judge, subjects, tagger, writers
from training.tagger import Round

ROUNDS = (
    Round(2e-4, told=190, lookalike=50, prose=170, written=210, paragraph=90, statement=50),
    Round(1.2e-4, told=160, lookalike=25, mistake=80, prose=190, written=110, paragraph=45, statement=40),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prose", type=Path, nargs="+", required=True, help="folders that hold the writers' posts")
    parser.add_argument("--out", type=Path, default=base.RUNS / "latest")
    parser.add_argument("--judge", action="store_true", help="train the judge too, instead of keeping the shipped one")
    options = parser.parse_args()
    run(writers.load(options.prose), options.out, options.judge)


def run(everyone: Sequence[writers.Writer], out: Path, with_judge: bool) -> None:
    learnt_from = [writer for writer in everyone if writer.name not in writers.HELD_OUT]
    folder = None
    for number, plan in enumerate(ROUNDS, 1):
        before, folder = folder, out / f"round-{number}"
        if not (folder / TAGGER_FILE).exists():
            folder.mkdir(parents=True, exist_ok=True)
            _seed(number)
            tagger.train(plan, learnt_from, before, folder)
    assert folder
    if not (folder / SUBJECTS_FILE).exists():
        _seed(0)
        subjects.train(_models(folder), learnt_from, folder)
    if with_judge:
        _seed(0)
        judge.train(_models(folder), folder)
    _seed(0)
    calibrate.train(_models(folder), [writer for writer in everyone if writer.name in writers.HELD_OUT], folder)
    for name in (TAGGER_FILE, SUBJECTS_FILE, JUDGE_FILE, CALIBRATION_FILE):
        shutil.copyfile(folder / name, SHIPPED / name)


def _models(trained: Path) -> LocalModels:
    """As users run them, in 8 bits."""
    for each in BASES:
        base.files(each)
    if not (trained / JUDGE_FILE).exists():
        shutil.copyfile(SHIPPED / JUDGE_FILE, trained / JUDGE_FILE)
    models = LocalModels(trained / "models", str(base.DOWNLOADS), Reporter(), trained)
    models.fetch()
    return models


def _seed(number: int) -> None:
    random.seed(number)
    torch.manual_seed(number)


if __name__ == "__main__":
    main()
