"""python -m training [STAGE...] [--out DIR]: train the adapters and fit the calibration."""

import argparse
import random
from pathlib import Path

import torch

from memory_garden.models.local import download
from memory_garden.models.local.catalogue import RECIPES
from training import calibrate, judge, subjects, tagger
from training.encoder import DOWNLOADS

STAGES = {"tagger": tagger.train, "subjects": subjects.train, "judge": judge.train, "calibrate": calibrate.train}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="*", help=f"any of {', '.join(STAGES)}; all of them by default")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent / "runs" / "latest")
    options = parser.parse_args()
    if unknown := set(options.stages) - STAGES.keys():
        parser.error(f"no such stage: {', '.join(unknown)}")
    for base in dict.fromkeys(recipe.base for recipe in RECIPES if recipe.adapted):
        for file in base.files:
            download.from_hub(base, file, DOWNLOADS, None, lambda _: None)
    for name in options.stages or STAGES:
        random.seed(0)
        torch.manual_seed(0)
        STAGES[name](options.out)


if __name__ == "__main__":
    main()
