"""One note's text into its properties and passages."""

import re
from bisect import bisect_right

from memory_garden.support.language import tr
from memory_garden.vault.authorship import highlights, whole_note
from memory_garden.vault.authorship.attribution import mark_attributed
from memory_garden.vault.authorship.prompts import return_answered_prompts
from memory_garden.vault.authorship.turns import Turns
from memory_garden.vault.authorship.voices import OWN, links_to_a_chat
from memory_garden.vault.conventions import Conventions, is_under
from memory_garden.vault.dates.note_date import NoteDate, note_date
from memory_garden.vault.dates.path_dates import is_only_a_date
from memory_garden.vault.dates.retrospects import date_recollections
from memory_garden.vault.dates.spellings import DateReader
from memory_garden.vault.errors import NotANote
from memory_garden.vault.exclusions import drawing
from memory_garden.vault.frontmatter import read_frontmatter
from memory_garden.vault.markdown import references
from memory_garden.vault.markdown.blocks import Layout, lay_out
from memory_garden.vault.markdown.hidden import Hidden, find_hidden
from memory_garden.vault.markdown.passages import Cutter
from memory_garden.vault.parsed import Draft, ParsedNote, ParsedPassage, Voice, When
from memory_garden.vault.privacy import is_marked_private

_EVENT_KEYS = ("event date", "event")
_UNDATED = When("")
_ABOVE_A_CHAT = 500


def parse_note(path: str, text: str, conventions: Conventions) -> ParsedNote:
    frontmatter = read_frontmatter(text)
    if "excalidraw plugin" in frontmatter.properties:
        raise NotANote(drawing())
    saved = text[frontmatter.end :]
    # Pasted text has no-break spaces, even after `##`. Those that indent a line must not turn it into code.
    body = re.sub(r"(?<=\S)\xa0", " ", saved) if "\xa0" in saved else saved
    first_line = text.count("\n", 0, frontmatter.end) + 1
    (blocks, code), hidden = _structure(body)

    dates = DateReader(conventions.date_order, text)
    dated = note_date(path, frontmatter, conventions, dates)
    name = path.rpartition("/")[2].rsplit(".", 1)[0]
    title = next(iter(frontmatter.values("title", "标题")), None) or name
    is_journal = dated.is_firm and is_only_a_date(name, dates)
    dated = dated._replace(is_daily=is_journal)
    event_time = next(filter(None, map(dates.find, frontmatter.values(*_EVENT_KEYS))), None)
    turns = Turns(conventions.owner_names, links_to_a_chat(text[: frontmatter.end + _ABOVE_A_CHAT]))
    drafts, by_a_line, warnings = Cutter(body, hidden, dated, dates, turns).cut(blocks)
    date_recollections(drafts, dated, name, title)
    if by_a_line and not dated.when:
        dated = NoteDate(by_a_line, "timestamp")

    property_tags = references.property_tags(frontmatter)
    body_tags = list(references.body_tags(body, code, hidden.spans))
    origin = whole_note.origin(frontmatter, body, conventions.owner_names, is_journal)
    voice = whole_note.note_voice(path, frontmatter, property_tags, origin, conventions)
    exported = highlights.is_export(frontmatter, body, is_journal)
    names_author, about_note = origin.names_author and not is_journal, f"{path}\n{frontmatter.source}"
    return_answered_prompts(turns.exchanges, about_note, is_journal)
    highlights.mark_highlights(drafts, name, body, exported, names_author)
    highlights.mark_cited_pages(drafts, about_note, exported or names_author)
    mark_attributed(drafts, conventions.owner_names)
    voice = voice or _mark_clippings(drafts, [at for tag, at in body_tags if whole_note.is_clipping_tag(tag)])
    if voice and voice.authorship == "quoted":
        highlights.mark_readers_section(drafts)
    if voice == whole_note.OTHER_AUTHOR and not conventions.owner_names:
        warnings.append(whole_note.unknown_author_warning())
    if hidden.unclosed_comment is not None:
        warnings.append(_unclosed_comment(first_line + body.count("\n", 0, hidden.unclosed_comment)))

    for draft in drafts if body is not saved else ():
        draft.text = saved[draft.start : draft.start + len(draft.text)]

    tags = references.unique([*property_tags, *(tag for tag, _ in body_tags)])
    recorded_at, precision = dated.when or _UNDATED
    return ParsedNote(
        recorded_at=recorded_at or None,
        date_source=dated.source,
        precision=precision,
        event_time=event_time,
        private=is_under(path, conventions.private_folders) or is_marked_private(frontmatter, tags, body, code),
        title=title,
        tags=tags,
        aliases=references.aliases(frontmatter),
        links=references.links(frontmatter, body, code, hidden.spans),
        warnings=(*frontmatter.warnings, *dates.warnings, *warnings),
        passages=tuple([_passage(draft, first_line, dated, voice) for draft in drafts]),
    )


def _structure(body: str) -> tuple[Layout, Hidden]:
    """Code opens no comment, and a comment opens no code block or quote, so each depends on the other."""
    layout = lay_out(body)
    hidden = find_hidden(body, layout.code)
    if spanning := [(start, end) for start, end in hidden.spans.spans if body.find("\n", start, end) >= 0]:
        layout = lay_out(body, blanked=spanning)
        hidden = find_hidden(body, layout.code)
    return layout, hidden


def _passage(draft: Draft, first_line: int, note: NoteDate, of_note: Voice | None) -> ParsedPassage:
    """Any nearer date outranks the note's. The note's voice outranks any block's, but for a note on a highlight."""
    (date, precision), source = (draft.when, draft.date_source) if draft.when else (note.when or _UNDATED, note.source)
    is_readers_note = draft.voice is highlights.READERS_NOTE and of_note not in whole_note.FINAL
    authorship, reason = OWN if is_readers_note else of_note or draft.voice or OWN
    heading = draft.headings[-1] if draft.headings else ""
    return ParsedPassage(
        draft.text,
        first_line + draft.line,
        date or None,
        source if date else None,
        authorship,
        reason,
        heading,
        precision,
    )


def _mark_clippings(drafts: list[Draft], tag_positions: list[int]) -> Voice | None:
    """A clipping tag within a passage marks that passage. On a line of its own it marks the note, and is returned."""
    for position in tag_positions:
        index = bisect_right(drafts, position, key=lambda draft: draft.start) - 1
        if index < 0 or position >= drafts[index].start + len(drafts[index].text):
            return whole_note.CLIPPING_TAG
        drafts[index].voice = whole_note.CLIPPING_TAG
    return None


def _unclosed_comment(line: int) -> str:
    return tr(
        f"The comment that opens on line {line} is never closed, so the rest of the note is hidden. Close it.",
        f"第 {line} 行开始的注释没有结束，其后的内容都被隐藏。请补上结束标记。",
    )
