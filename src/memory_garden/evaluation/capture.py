"""Capture's recall and precision: does a conversation yield what its labels say is worth keeping, and no more?"""

from __future__ import annotations

import json
import tempfile
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from memory_garden.garden import Garden
from memory_garden.memory.records import Card
from memory_garden.settings import Settings
from memory_garden.support import language
from memory_garden.support.reporting import Reporter
from memory_garden.support.resources import bundled

_ENDPOINT = ("llm_base_url", "llm_model", "llm_remote", "llm_timeout")


def evaluate(settings: Settings, reporter: Reporter) -> dict[str, Any]:
    """By cue phrases, and by the chat model if one is set. The conversations are invented, so they need no consent."""
    lines = (bundled("evals") / "capture/conversations.jsonl").read_text("utf-8").splitlines()
    conversations = list(map(json.loads, lines))
    endpoint = {name: getattr(settings, name) for name in _ENDPOINT} | {"llm_api_key": settings.api_key()}
    with (
        tempfile.TemporaryDirectory() as home,
        Garden(home, reporter=reporter, language=language.current(), **endpoint, engine="llm") as garden,
    ):
        readers = {"cue phrases": _figures(garden, conversations, offline=True)}
        if settings.llm_base_url and settings.llm_model and settings.engine in ("auto", "llm"):
            garden.grant_consent("capture")
            readers[settings.llm_model] = _figures(garden, conversations, offline=False)
    return {"labels": "model-labelled", "readers": readers}


def _figures(garden: Garden, conversations: list[dict[str, Any]], offline: bool) -> dict[str, Any]:
    counts = Counter[str]()
    log = Path(garden.settings.home, "conversation.json")
    for conversation in conversations:
        log.write_text(json.dumps(conversation["messages"]), "utf-8")
        cards, labels = garden.memory.capture(log, offline=offline).cards, conversation["keep"]
        for label in labels:
            layers = [card.layer for card in cards if _finds(card, label["words"])]
            counts.update(labels=1, found=bool(layers), right_layer=label["layer"] in layers)
        for card in cards:
            right = any(_finds(card, label["words"]) for label in labels)
            counts.update(right=right, cards=right or not any(_finds(card, words) for words in conversation["either"]))
    return {
        "labels": counts["labels"],
        "cards": int(counts["cards"]),
        "recall": round(counts["found"] / counts["labels"], 3),
        "precision": round(counts["right"] / (counts["cards"] or 1), 3),
        "right_layer": round(counts["right_layer"] / (counts["found"] or 1), 3),
    }


def _finds(card: Card, words: str) -> bool:
    quoted = card.said or card.text
    return quoted in words or 2 * SequenceMatcher(None, quoted, words, False).find_longest_match().size >= len(words)
