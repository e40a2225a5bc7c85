"""One note's text into its properties and passages."""

from bisect import bisect_right

from memory_garden.records import DateSource
from memory_garden.support.language import tr
from memory_garden.vault.authorship import whole_note
from memory_garden.vault.conventions import Conventions, is_under
from memory_garden.vault.dates.path_dates import path_date
from memory_garden.vault.dates.spellings import DateReader
from memory_garden.vault.errors import NotANote
from memory_garden.vault.exclusions import drawing
from memory_garden.vault.frontmatter import Frontmatter, read_frontmatter
from memory_garden.vault.markdown import references
from memory_garden.vault.markdown.blocks import Layout, lay_out
from memory_garden.vault.markdown.hidden import Hidden, find_hidden
from memory_garden.vault.markdown.passages import Context, cut_passages
from memory_garden.vault.parsed import ParsedNote, ParsedPassage
from memory_garden.vault.privacy import is_marked_private

_DATE_KEYS = (
    *("date", "created", "date created", "creation date", "日期", "创建时间"),
    *("created at", "created on", "created date", "created time", "创建日期"),
)
_EVENT_KEYS = ("event date", "event")


def parse_note(path: str, text: str, conventions: Conventions) -> ParsedNote:
    frontmatter = read_frontmatter(text)
    if "excalidraw plugin" in frontmatter.properties:
        raise NotANote(drawing())
    body = text[frontmatter.end :]
    first_line = text.count("\n", 0, frontmatter.end) + 1
    (blocks, code), hidden = _structure(body)

    dates = DateReader(conventions.date_order)
    recorded_at, date_source = _note_date(path, frontmatter, conventions, dates)
    event_time = next(filter(None, map(dates.find, frontmatter.values(*_EVENT_KEYS))), None)
    property_tags = references.property_tags(frontmatter)
    body_tags = list(references.body_tags(body, code, hidden.spans))
    voice = whole_note.note_voice(path, frontmatter, property_tags, conventions)

    context = Context(first_line, recorded_at, date_source, voice, conventions.owner_names)
    passages, warnings = cut_passages(body, blocks, hidden, context, dates)
    clipping_marks = [position for tag, position in body_tags if whole_note.is_clipping_tag(tag)]
    if clipping_marks and not voice:
        passages = _mark_clippings(passages, _lines_of(clipping_marks, body, first_line))
    if voice == whole_note.OTHER_AUTHOR and not conventions.owner_names:
        warnings.append(whole_note.unknown_author_warning())
    if hidden.unclosed_comment is not None:
        warnings.append(_unclosed_comment(*_lines_of([hidden.unclosed_comment], body, first_line)))

    tags = references.unique([*property_tags, *(tag for tag, _ in body_tags)])
    return ParsedNote(
        recorded_at=recorded_at,
        date_source=date_source,
        event_time=event_time,
        private=is_under(path, conventions.private_folders) or is_marked_private(frontmatter, tags, body, code),
        title=next(iter(frontmatter.values("title", "标题")), None) or path.rpartition("/")[2].rsplit(".", 1)[0],
        tags=tags,
        aliases=references.aliases(frontmatter),
        links=references.links(frontmatter, body, code, hidden.spans),
        warnings=(*frontmatter.warnings, *dates.warnings, *warnings),
        passages=tuple(passages),
    )


def _structure(body: str) -> tuple[Layout, Hidden]:
    """Code opens no comment, and a comment opens no code block or quote, so each depends on the other."""
    layout = lay_out(body)
    hidden = find_hidden(body, layout.code)
    if spanning := [(start, end) for start, end in hidden.spans.spans if body.find("\n", start, end) >= 0]:
        layout = lay_out(body, blanked=spanning)
        hidden = find_hidden(body, layout.code)
    return layout, hidden


def _note_date(
    path: str, frontmatter: Frontmatter, conventions: Conventions, dates: DateReader
) -> tuple[str | None, DateSource | None]:
    # After an ambiguous date, a lesser source counts only if it agrees: `created` is often the day of an import.
    possible: tuple[str, ...] = ()
    for key in _DATE_KEYS:
        days = dates.of_property(key, values[0]) if (values := frontmatter.values(key)) else ()
        if len(days) == 1 and days[0] in (possible or days):
            return days[0], "frontmatter"
        possible = possible or days
    date = path_date(path, conventions.daily_notes, dates)
    return (date, "path") if date and (not possible or date in possible) else (None, None)


def _mark_clippings(passages: list[ParsedPassage], tagged_lines: list[int]) -> list[ParsedPassage]:
    """A clipping tag within a passage marks that passage. On a line of its own, it marks the note."""
    first_lines = [passage.line for passage in passages]
    last_lines = [passage.line + passage.text.count("\n") for passage in passages]
    holders = [(bisect_right(first_lines, line) - 1, line) for line in tagged_lines]
    marks_note = any(index < 0 or last_lines[index] < line for index, line in holders)
    marked = {index for index, _ in holders}
    who, reason = whole_note.CLIPPING_TAG
    return [
        passage._replace(authorship=who, authorship_reason=reason) if marks_note or index in marked else passage
        for index, passage in enumerate(passages)
    ]


def _lines_of(positions: list[int], body: str, line: int) -> list[int]:
    lines = []
    for previous, position in zip([0, *positions], positions, strict=False):
        line += body.count("\n", previous, position)
        lines.append(line)
    return lines


def _unclosed_comment(line: int) -> str:
    return tr(
        f"The comment that opens on line {line} is never closed, so the rest of the note is hidden. Close it.",
        f"第 {line} 行开始的注释没有结束，其后的内容都被隐藏。请补上结束标记。",
    )
