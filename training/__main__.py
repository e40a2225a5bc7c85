"""python -m training --prose DIR...: from the labels to the files that ship. A run that was stopped resumes."""

import argparse
import random
import shutil
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import torch

from memory_garden import Reporter
from memory_garden.models.local import LocalModels
from memory_garden.models.local.catalogue import (
    BASES,
    CALIBRATION_FILE,
    JUDGE_FILE,
    SELECTOR_FILE,
    SHIPPED,
    SUBJECTS_FILE,
    TAGGER_FILE,
)
from memory_garden.models.local.network import deberta_tokenizer
from training import base, calibrate, judge, selector, subjects, tagger, writers
from training.judge_examples import Sources

TAGGER_ROUNDS = (
    tagger.Round(2e-4, told=190, lookalike=50, prose=170, written=210, paragraph=90, statement=50),
    tagger.Round(1.2e-4, told=160, lookalike=25, mistake=80, prose=190, written=110, paragraph=45, statement=40),
    tagger.Round(8e-5, told=45, lookalike=10, prose=110, written=30, paragraph=20, day=120, aside=110, kept=0.5),
)
JUDGE_ROUNDS = (
    judge.Round(5e-4, invented_pair=1700),
    judge.Round(5e-4, told=290, mistake=290, written=170, diary=50, real_pair=250, invented_pair=220),
    judge.Round(5e-4, told=460, mistake=345, written=130, excerpt=270, diary=30, real_pair=250, invented_pair=190),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prose", type=Path, nargs="+", required=True, help="folders that hold the writers' posts")
    parser.add_argument("--out", type=Path, default=base.RUNS / "latest")
    options = parser.parse_args()
    run(writers.load(options.prose), options.out)


def run(everyone: Sequence[writers.Writer], out: Path) -> None:
    """The results gather in one folder. It starts with the shipped files, since the models load only as a set."""
    learnt_from, trained = [writer for writer in everyone if writer.name not in writers.HELD_OUT], out / "trained"
    if not trained.exists():
        shutil.copytree(SHIPPED, trained)

    @cache
    def sources() -> Sources:
        models = _models(trained)
        return Sources(models, learnt_from, [line for each in learnt_from for line in calibrate.hits(models, each)])

    for number, before, folder in _unfinished(out, TAGGER_FILE, len(TAGGER_ROUNDS)):
        tagger.train(TAGGER_ROUNDS[number], learnt_from, before, folder)
    for _, _, folder in _unfinished(out, SUBJECTS_FILE, 1):
        subjects.train(_models(trained), learnt_from, folder)
    for number, before, folder in _unfinished(out, JUDGE_FILE, len(JUDGE_ROUNDS)):
        judge.train(JUDGE_ROUNDS[number], sources(), before, folder)
    for _, _, folder in _unfinished(out, SELECTOR_FILE, 1):
        judged = _folders(out, JUDGE_FILE, len(JUDGE_ROUNDS))[-1]
        selector.train(deberta_tokenizer(_models(trained).cache), learnt_from, judged, folder)
    for _, _, folder in _unfinished(out, CALIBRATION_FILE, 1):
        calibrate.train(_models(trained), [writer for writer in everyone if writer.name in writers.HELD_OUT], folder)
    for name in (TAGGER_FILE, SUBJECTS_FILE, JUDGE_FILE, SELECTOR_FILE, CALIBRATION_FILE):
        shutil.copyfile(trained / name, SHIPPED / name)


def _unfinished(out: Path, file: str, rounds: int) -> Iterator[tuple[int, Path | None, Path]]:
    """Each round that has yet to make its `file`: its number, the folder of the round before, and its own."""
    folders = _folders(out, file, rounds)
    for number, folder in enumerate(folders):
        if not (folder / file).exists():
            folder.mkdir(exist_ok=True)
            random.seed(number + 1)
            torch.manual_seed(number + 1)
            yield number, folders[number - 1] if number else None, folder
    shutil.copyfile(folders[-1] / file, out / "trained" / file)


def _folders(out: Path, file: str, rounds: int) -> list[Path]:
    return [out / f"{Path(file).stem}-{number + 1}" for number in range(rounds)]


def _models(trained: Path) -> LocalModels:
    """As users run them, in 8 bits."""
    for each in BASES:
        base.files(each)
    models = LocalModels(trained / "models", str(base.DOWNLOADS), Reporter(), trained)
    models.fetch()
    return models


if __name__ == "__main__":
    main()
