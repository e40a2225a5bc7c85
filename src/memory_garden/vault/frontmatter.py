"""A note's properties, as text. YAML's own types would turn `no` into False and fail on 30 February."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from memory_garden.support.language import tr
from memory_garden.text.patterns import lazy
from memory_garden.vault.errors import NotANote

LARGEST = 256 * 1024
DEEPEST = 50
MOST_ALIASED_VALUES = 10_000

Properties = dict[str, list[str]]

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_OPENING = lazy(r"\s*+(---|\+\+\+)[ \t]*+\n")
_CLOSING = {"---": lazy(r"\n(?:---+|\.\.\.)[ \t]*+(?:\n|\Z)"), "+++": lazy(r"\n\+\+\+[ \t]*+(?:\n|\Z)")}
_PROPERTY = lazy(r"""[ \t]*+["']?(\w[\w .-]{0,40}?)["']?[ \t]*+[:：=](?!//)(.*)""")
_ITEM = lazy(r"[ \t]*+-(?:[ \t](.*))?$")
_UNMISTAKABLE_KEY = lazy(
    r"^(?:title|date|created|tags|aliases|private|日期|创建时间|标签|私密) ?[:：=]", re.MULTILINE | re.IGNORECASE
)
_SHORT_KEY = lazy(r"""^[ {"']{0,9}[^\s:]{1,40}+(?: [^\s:]{1,40}+)? ?[:=]""", re.MULTILINE)
_DEEP_BRACKETS = lazy(rf"[\[{{]{{{DEEPEST}}}")
_DEEP_TOML_KEY = lazy(rf"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){{{DEEPEST}}}""")
_LEADING_PROPERTIES = lazy(r"(?:(?:\w[\w -]{0,40}:|[ \t]*+- ).*+\n?)++")
# Pelican and MultiMarkdown put no rules around their header. Other `Name: words` lines may be the writer's prose.
_HEADER_LINE = (
    r"(?:title|slug|date|created|modified|updated|categor(?:y|ies)|tags|keywords|authors?|status|lang(?:uage)?|private"
    r"|标题|日期|创建时间|分类|标签|作者|私密)(?::(?!:)|：).*+(?:\n|\Z)"
)
_WITHIN_HEADER = r"(?:(?:summary|description|subtitle):.*+|[a-z][\w -]{0,24}: *+(?!http)[!-~]++ *+| {4}.*+)\n"
_HEADER = lazy(rf"(?i)\n*+{_HEADER_LINE}(?:(?:{_WITHIN_HEADER})*?{_HEADER_LINE})*+")
_TITLE_LINE = lazy(r"(?im)^(?:title|slug|标题)[:：]")
_HUMP = lazy(r"(?<=[a-z])(?=[A-Z][a-z])")
_HASHED_TAGS = lazy(r"^tags?:[ \t]*+(?:#\S|(?:\n[ \t]*+-.*+)*?\n[ \t]*+- #\S)", re.MULTILINE | re.IGNORECASE)


class Frontmatter(NamedTuple):
    """Keys are in lower case, with spaces between their words. Each has the non-empty values found under it."""

    properties: Properties
    source: str = ""
    end: int = 0
    warnings: tuple[str, ...] = ()

    def values(self, *keys: str) -> list[str]:
        return [value for key in keys for value in self.properties.get(key, ())]


def read_frontmatter(text: str) -> Frontmatter:
    opening = _OPENING.match(text)
    if not opening:
        return _bare_header(text)
    closing = _CLOSING[opening[1]].search(text, opening.end() - 1)
    if not closing:
        return _unclosed(text, opening.end())
    source = text[opening.end() : closing.start()]
    if len(source.encode(errors="replace")) > LARGEST:
        if _looks_like_properties(source):
            raise _past_limit(tr("larger than 256 KB", "超过 256 KB"))
        return Frontmatter({})
    try:
        properties = yaml_properties(source) if opening[1] == "---" else _from_toml(source)
    except (yaml.YAMLError, ValueError) as error:
        if not _looks_like_properties(source):
            return Frontmatter({})
        warning = _broken(error, first_line=text.count("\n", 0, opening.end()) + 1)
        return Frontmatter(_line_by_line(source), source, closing.end(), (warning,))
    if not _SHORT_KEY.search(source):
        # "What I think now: less is more" is valid YAML, but between two rules it is prose.
        return Frontmatter({})
    if _HASHED_TAGS.search(source):
        # To YAML, `tags: #a` is a comment.
        properties |= {key: values for key, values in _line_by_line(source).items() if key in ("tag", "tags")}
    return Frontmatter(properties, source, closing.end())


def yaml_properties(source: str) -> Properties:
    """Read the parser's events rather than build its objects, so that neither depth nor aliases can run away."""
    if _DEEP_BRACKETS.search(source):
        raise _too_deep()  # The scanner reads ahead, and would call this a syntax error before the depth is counted.
    events: Iterator[Any] = iter(yaml.parse(source, _LOADER))
    first = next(event for event in events if not isinstance(event, yaml.StreamStartEvent | yaml.DocumentStartEvent))
    if not isinstance(first, yaml.MappingStartEvent):
        raise ValueError(tr("expected `name: value` lines", "每行应为 `名称: 值`"))
    properties: Properties = {}
    reader = _NodeReader(events)
    while not isinstance(event := next(events), yaml.MappingEndEvent):
        key = _key(" ".join(reader.values(event)))
        properties.setdefault(key, []).extend(reader.values(next(events)))
    return properties


class _NodeReader:
    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchors: Properties = {}
        self._aliased = 0

    def values(self, event: Any, depth: int = 1) -> list[str]:
        """The scalars of the node that begins with this event, without the keys of its mappings."""
        if isinstance(event, yaml.AliasEvent):
            return self._expand(event.anchor or "")
        if isinstance(event, yaml.ScalarEvent):
            value = event.value.strip()
            found = [value] if value and (event.style or value not in ("null", "~")) else []
        elif depth >= DEEPEST:
            raise _too_deep()
        else:
            children = []
            while not isinstance(child := next(self._events), yaml.CollectionEndEvent):
                children.append(self.values(child, depth + 1))
            kept = children[1::2] if isinstance(event, yaml.MappingStartEvent) else children
            found = [value for values in kept for value in values]
        if event.anchor:
            self._anchors[event.anchor] = found
        return found

    def _expand(self, anchor: str) -> list[str]:
        found = self._anchors.get(anchor, [])
        self._aliased += sum(1 + len(value) // 100 for value in found)
        if self._aliased > MOST_ALIASED_VALUES:
            raise _past_limit(tr("made of too many YAML aliases", "的 YAML 别名展开过多"))
        return found


def _from_toml(source: str) -> Properties:
    import tomllib

    # tomllib takes quadratic time over the parts of a dotted key.
    if _DEEP_TOML_KEY.search(source):
        raise _too_deep()
    try:
        return {_key(key): _toml_values(value) for key, value in tomllib.loads(source).items()}
    except RecursionError:
        raise _too_deep() from None


def _toml_values(node: object, depth: int = 1) -> list[str]:
    if not isinstance(node, dict | list):
        return [text] if (text := str(node).strip()) else []
    if depth >= DEEPEST:
        raise _too_deep()
    children = node.values() if isinstance(node, dict) else node
    return [value for child in children for value in _toml_values(child, depth + 1)]


def _line_by_line(source: str) -> Properties:
    """What a person would still read in broken frontmatter. One bad title should not cost a note its date."""
    properties: Properties = {}
    values: list[str] = []
    for line in source.split("\n"):
        if item := _ITEM.match(line):
            values += _loose_values(item[1] or "")
        elif named := _PROPERTY.match(line):
            values = properties.setdefault(_key(named[1]), [])
            values += _loose_values(named[2])
    return properties


def _loose_values(written: str) -> list[str]:
    written = written.strip()
    is_list = written.startswith("[") and not written.startswith("[[")
    parts = written.strip("[]").split(",") if is_list else [written]
    return [value for part in parts if (value := part.strip(" \t\"'")) not in ("", "null", "~")]


def _looks_like_properties(source: str) -> bool:
    """Tell broken frontmatter from prose between two horizontal rules."""
    lines = [line for line in source[:LARGEST].split("\n") if line.strip()]
    named = sum(bool(_PROPERTY.match(line)) and "：" not in line for line in lines)
    continued = sum(line[0] in " \t-" for line in lines)
    return bool(_UNMISTAKABLE_KEY.search(source)) or (named > 0 and 2 * (named + continued) > len(lines))


def _bare_header(text: str) -> Frontmatter:
    header = _HEADER.match(text, 0, LARGEST)
    if not header or not _TITLE_LINE.search(header[0]):
        return Frontmatter({})
    # Where each entry has a header, the first speaks for its own entry only.
    opening = header[0].lstrip("\n").replace("：", ":").partition(":")[0]
    if re.search(f"\n\n{opening}[:：]", text[header.end() - 1 :]):
        return Frontmatter({})
    return Frontmatter(_line_by_line(header[0]), header[0], header.end())


def _unclosed(text: str, start: int) -> Frontmatter:
    leading = _LEADING_PROPERTIES.match(text, start, start + LARGEST)
    if not leading or not _UNMISTAKABLE_KEY.search(leading[0]):
        return Frontmatter({})
    warning = tr("The frontmatter has no closing `---` line. Add one.", "属性区缺少结尾的 `---`，请补上。")
    return Frontmatter(_line_by_line(leading[0]), leading[0], leading.end(), (warning,))


def _key(written: str) -> str:
    return _HUMP.sub(" ", written).lower().replace("_", " ").replace("-", " ").strip()


def _broken(error: Exception, first_line: int) -> str:
    mark = getattr(error, "problem_mark", None)
    line = first_line + (mark.line if mark else 0)
    problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
    return tr(
        f"The frontmatter is broken near line {line} ({problem}), so it was read line by line. Fix that line.",
        f"属性区在第 {line} 行附近有误（{problem}），已改为逐行读取。请修改该行。",
    )


def _too_deep() -> NotANote:
    return _past_limit(tr(f"nested more than {DEEPEST} levels deep", f"嵌套超过 {DEEPEST} 层"))


def _past_limit(how: str) -> NotANote:
    return NotANote(tr(f"its frontmatter is {how}; simplify it", f"属性区{how}，请精简"))
