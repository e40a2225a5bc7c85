"""A card as a Markdown file: flat properties that Obsidian can edit, then the text."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import frontmatter
import yaml
from frontmatter.default_handlers import YAMLHandler

from memory_garden.errors import BadInput
from memory_garden.memory.cards.secrets import find_secret
from memory_garden.memory.records import (
    DEFAULT_IMPORTANCE,
    LAYERS,
    LINK_TYPES,
    PERSON,
    Card,
    Layer,
    Link,
    SkillKind,
    Status,
)
from memory_garden.records import Evidence, to_json
from memory_garden.support.arguments import check_choice, checked_period, checked_text
from memory_garden.support.decoding import decode
from memory_garden.support.language import tr
from memory_garden.text.normal import nfc
from memory_garden.vault.errors import NotANote
from memory_garden.vault.frontmatter import Frontmatter, Properties, yaml_properties
from memory_garden.vault.privacy import is_marked_private
from memory_garden.vault.spans import Spans

T = TypeVar("T")

_LARGEST_FILE = 400_000
_ID = re.compile(r"[^\[\]|#/\\\x00-\x1f]{1,200}")  # Whatever a wikilink can name.
_WIKILINK = re.compile(r"\[*(?:[^\[\]|#]*/)?([^\[\]|#]*)")
_PROPERTY_START = re.compile(r"^(?=[^\s#-])", re.MULTILINE)
_ONE_LINE = 1_000_000


class _Handler(YAMLHandler):
    """Reads values as text, within the limits that notes have, and writes the user's own properties after ours."""

    def load(self, fm: str, **_: object) -> Properties:
        return yaml_properties(fm)

    def export(self, metadata: dict[str, object], theirs: object = "", **_: object) -> str:
        return f"{super().export(metadata, sort_keys=False, width=_ONE_LINE)}\n{theirs}".rstrip()


_HANDLER = _Handler()


def render(card: Card, former: bytes | None = None) -> str:
    """Properties that the user added to the `former` file, such as tags, are kept as they were typed."""
    properties: dict[str, Any] = {
        "id": card.id,
        "layer": card.layer,
        "status": card.status,
        "importance": card.importance,
        "author": card.author,
        "recorded_at": card.recorded_at,
        "valid_from": card.valid_from,
        "valid_until": card.valid_until,
        "applies_when": card.applies_when,
        "conversation": card.conversation,
        "identity": card.identity or None,
        "private": card.private or None,
        "mentions": card.mentions if card.mentions > 1 else None,
        "reason": card.reason,
        **{kind: [f"[[{link.target}]]" for link in card.links if link.type == kind] for kind in LINK_TYPES},
        "conflicts_with": [f"[[{other}]]" for other in card.conflicts_with],
        "superseded_by": card.superseded_by and f"[[{card.superseded_by}]]",
        "approved_by": list(card.approved_by),
        "skill_kind": card.skill_kind,
        "said": card.said,
        "verdict": card.verdict,
        "evidence": [json.dumps(to_json(quote), ensure_ascii=False) for quote in card.evidence],
    }
    given = {name: value for name, value in properties.items() if value not in (None, [])}
    post = frontmatter.Post(card.text, _HANDLER, **given)
    theirs = _other_properties(_split(decode(former) or "")[0].source, properties) if former else ()
    return frontmatter.dumps(post, theirs="".join(theirs)) + "\n"


def read(home: Path, file: str) -> Card:
    """A file made by hand may leave out any property: its name is then the id, and its folder the layer."""
    path = home / file
    if (status := path.stat()).st_size > _LARGEST_FILE:
        raise BadInput(tr("The file is too large for a card. Shorten it.", "文件太大，不能作为卡片，请缩短。"))
    if (text := decode(path.read_bytes())) is None:
        raise BadInput(tr("It is not text. Save it as UTF-8.", "它不是文本，请另存为 UTF-8。"))
    if secret := find_secret(text):
        raise BadInput(tr(f"It holds {secret}. Remove that.", f"其中含有{secret}，请删除。"))
    front, body = _split(text)
    modified = datetime.fromtimestamp(status.st_mtime).astimezone().isoformat(timespec="seconds")
    return _card(front, checked_text(body), file, modified)


def checked_importance(importance: float) -> float:
    if not 0 <= importance <= 1:
        raise BadInput(tr("Importance must be a number from 0 to 1.", "重要度必须是 0 到 1 之间的数。"))
    return importance


def is_tagged_private(text: str, front: Frontmatter | None = None) -> bool:
    """The same marks as on a note."""
    front = front or Frontmatter({})
    return is_marked_private(front, [tag.lower() for tag in front.values("tags", "tag")], text, Spans([]))


def _split(text: str) -> tuple[Frontmatter, str]:
    if not text.lstrip().startswith("---"):
        return Frontmatter({}), text
    try:
        source, body = _HANDLER.split(text.lstrip())
        return Frontmatter(_HANDLER.load(source), source.strip("\n")), body
    except NotANote as error:
        raise BadInput(str(error)) from None
    except (yaml.YAMLError, ValueError):
        raise BadInput(
            tr("Its properties are not valid YAML between two `---` lines.", "它的属性不是两行 `---` 之间的有效 YAML。")
        ) from None


def _other_properties(source: str, ours: Collection[str]) -> Iterator[str]:
    for block in _PROPERTY_START.split(source + "\n"):
        name, colon, _ = block.partition(":")
        if colon and re.sub("[ -]", "_", name.strip("\"' ").lower()) not in ours:
            yield block


def _card(front: Frontmatter, text: str, file: str, modified: str) -> Card:
    def one(name: str) -> str | None:
        return next(iter(front.values(name.replace("_", " "))), None)

    def targets(name: str) -> tuple[str, ...]:
        named = (_WIKILINK.match(nfc(value)) for value in front.values(name.replace("_", " ")))
        return tuple(dict.fromkeys(found[1].strip() for found in named if found and found[1].strip() not in ("", id_)))

    path = Path(file)
    if not _ID.fullmatch(id_ := nfc(one("id") or path.stem).strip()):
        raise BadInput(tr("Give it an `id` of letters and digits.", "请给它一个由字母和数字组成的 `id`。"))
    layer: Any = (one("layer") or (path.parent.name if path.parent.name in LAYERS else "memory")).lower()
    status: Any = (one("status") or "active").lower()
    check_choice(layer, Layer)
    check_choice(status, Status)
    skill_kind: Any = (one("skill_kind") or "").lower() or None
    check_choice(skill_kind or "procedural", SkillKind)
    valid_from, valid_until = checked_period(one("valid_from"), one("valid_until"))
    return Card(
        id_,
        layer,
        text,
        status,
        checked_importance(_parsed("importance", float, one("importance") or str(DEFAULT_IMPORTANCE))),
        file=file,
        author=one("author") or PERSON.name,
        recorded_at=_parsed("recorded_at", _moment, one("recorded_at") or modified),
        valid_from=valid_from,
        valid_until=valid_until,
        applies_when=one("applies_when"),
        conversation=one("conversation"),
        identity=(one("identity") or "").lower() in ("true", "yes"),
        private=is_tagged_private(text, front),
        mentions=_parsed("mentions", int, one("mentions") or "1"),
        reason=one("reason"),
        conflicts_with=targets("conflicts_with"),
        superseded_by=next(iter(targets("superseded_by")), None),
        verdict=one("verdict"),
        evidence=tuple(_parsed("evidence", _quote, saved) for saved in front.values("evidence")),
        links=tuple(Link(id_, target, kind) for kind in LINK_TYPES for target in targets(kind)),
        said=one("said"),
        approved_by=tuple(front.values("approved by")),
        skill_kind=skill_kind,
    )


def _parsed(name: str, parse: Callable[[str], T], value: str) -> T:
    try:
        return parse(value)
    except (ValueError, TypeError, RecursionError):
        raise BadInput(
            tr(f"Its `{name}` cannot be read. Fix that line.", f"无法读取它的 `{name}`，请修改该行。")
        ) from None


def _moment(value: str) -> str:
    return datetime.fromisoformat(value).isoformat(timespec="seconds")


def _quote(saved: str) -> Evidence:
    quote = Evidence(**json.loads(saved))
    if not (isinstance(quote.quote, str) and isinstance(quote.note_id, str)):
        raise TypeError
    return quote
