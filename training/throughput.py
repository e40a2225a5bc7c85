"""python -m training.throughput: each assembled network beside its stock fp32 PyTorch model, in one run.

Both get the same tokens in the same length-sorted batches, on one thread. Time is CPU time, so other load matters little.
"""

import time
from collections.abc import Callable

import numpy as np
import torch
from transformers import AutoModel, logging

from memory_garden.models.local import LocalModels
from memory_garden.models.local.catalogue import RECIPES, SEARCH, Recipe
from memory_garden.models.local.network import Network, batches
from memory_garden.support.reporting import Reporter
from training import corpus
from training.encoder import MODELS

PARAGRAPHS = 64


def seconds(work: Callable[[], object]) -> float:
    """The better of two runs, since the first warms the caches."""
    times = []
    for _ in range(2):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def measure(recipe: Recipe, network: Network, texts: list[str]) -> str:
    rows = list(map(network.layout.single, texts))
    stock = AutoModel.from_pretrained(recipe.base.repo, dtype=torch.float32, num_hidden_layers=recipe.layers).eval()

    @torch.inference_mode()
    def run_stock() -> np.ndarray:
        vectors = np.empty((len(rows), stock.config.hidden_size), np.float32)
        for batch in batches(rows):
            tokens = torch.nn.utils.rnn.pad_sequence([torch.tensor(rows[i]) for i in batch], True, -1)
            vectors[batch] = stock(tokens.clamp(min=0), attention_mask=tokens >= 0).last_hidden_state[:, 0].numpy()
        return vectors

    tokens = sum(map(len, rows))
    ours, theirs = tokens / seconds(lambda: network.run(rows, lambda states: states[0])), tokens / seconds(run_stock)
    line = f"{recipe.name:9} {ours:7.0f} tokens/s  stock {theirs:6.0f}  ratio {ours / theirs:.1f}"
    if recipe is not SEARCH:
        return line
    likeness = torch.cosine_similarity(torch.tensor(network.first_tokens(rows)), torch.tensor(run_stock()))
    return f"{line}  cosine to stock {likeness.mean():.4f}"


def main() -> None:
    torch.set_num_threads(1)
    logging.set_verbosity_error()
    models = LocalModels(MODELS, None, Reporter())
    models.fetch()
    prose = corpus.load(held_out=True).prose
    texts = [paragraph.marked.text for paragraph in prose[:: len(prose) // PARAGRAPHS][:PARAGRAPHS]]
    for recipe in RECIPES:
        print(measure(recipe, Network(recipe, models.shelf), texts), flush=True)


if __name__ == "__main__":
    main()
