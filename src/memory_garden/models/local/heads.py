"""What each network is for: text in, numbers with a meaning out."""

from collections.abc import Sequence

import numpy as np

from memory_garden.models.local.catalogue import CLAUSE_TAGS
from memory_garden.models.local.network import Network, unit_rows
from memory_garden.models.local.weights import Floats


class Tagger:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._weight, self._bias = network.trained("head.weight"), network.trained("head.bias")

    def tag(self, passages: Sequence[Sequence[str]]) -> list[Floats]:
        """For each passage, given as clauses, a row of chances for each clause in the order of CLAUSE_TAGS."""
        windows = [self._network.layout.windows(clauses) for clauses in passages]
        rows = [window.tokens for passage in windows for window in passage]
        by_token = iter(self._network.run(rows, lambda states: np.einsum("tw,cw->tc", states, self._weight)))
        tagged = []
        for passage in windows:
            read = zip(passage, by_token, strict=False)
            logits = [tokens[start:end].mean(0) for window, tokens in read for start, end in window.clauses]
            tagged.append(1 / (1 + np.exp(-np.array(logits, np.float32).reshape(-1, len(CLAUSE_TAGS)) - self._bias)))
        return tagged


class SubjectEncoder:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._centre = network.trained("centre")

    def encode(self, texts: Sequence[str]) -> Floats:
        """Unit rows that lie together for one subject, whichever side the texts take."""
        return unit_rows(self._network.first_tokens(list(map(self._network.layout.single, texts))) - self._centre)


class Judge:
    def __init__(self, network: Network) -> None:
        self._network = network

    def relate(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each earlier and later text, the chances of the RELATIONS."""
        trained = self._network.trained
        states = self._network.first_tokens([self._network.layout.pair(*pair) for pair in pairs])
        pooled = _gelu(states @ trained("pooler.weight").T + trained("pooler.bias"))
        logits = pooled @ trained("head.weight").T + trained("head.bias")
        odds = np.exp(logits - logits.max(1, keepdims=True))
        chances: Floats = odds / odds.sum(1, keepdims=True)
        return chances


class Reranker:
    def __init__(self, network: Network) -> None:
        self._network = network

    def relevance(self, query: str, texts: Sequence[str]) -> list[float]:
        rows = [self._network.layout.pair(query, text) for text in texts]
        return [score.item() for score in self._network.run(rows, lambda scores: scores[0])]


def _gelu(values: Floats) -> Floats:
    return np.asarray(values / 2 * (1 + np.tanh(0.7978846 * (values + 0.044715 * values**3))), np.float32)
