"""Timestamped lines, as chat programs export them and as people keep logs."""

from collections.abc import Collection
from typing import NamedTuple

from memory_garden.support.language import tr
from memory_garden.text.normal import HAN
from memory_garden.text.patterns import lazy
from memory_garden.vault.authorship.voices import OWN, bare_name, label_at, names_ai, names_owner
from memory_garden.vault.parsed import Voice

_DAY = r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)"
_TIME = r"(?:[上下中]午 ?|晚上 ?|凌晨 ?)?\d\d?:\d\d(?P<seconds>:\d\d)?(?:\.\d+)?(?:\s?[AaPp][Mm]\b|Z|[+-]\d\d:?\d\d)?"
_STAMP = rf"(?P<day>{_DAY})(?:,? {{1,2}}(?:at )?|T)(?:(?:周|星期). )?{_TIME}"
_STAMP_FIRST = lazy(rf"[\u200e\[(【*]{{0,3}}{_STAMP}[\])】*]{{0,3}}(?:\s*+[-–—|:：](?=\s))?\s*+")
_NAME_FIRST = lazy(
    rf"(?P<name>[^\s:：][^:：\n]{{0,30}}?) {{1,2}}(?:[-–—] )?[\[(]?{_STAMP}[\])]?\**(?P<colon>[:：]\**)?\s*+"
)
_ACCOUNT = lazy(r" ?(?:\(\d+\)|<[^<>]*>)$")
_NAME = lazy(rf"[^\s,.!?;。{HAN}]{{1,20}}(?: [^\s,.!?;。{HAN}]{{1,20}}){{0,2}}|[^\s,.!?;。]{{1,8}}")
_NOT_A_SPEAKER = lazy(
    r"note|idea|todo|update|updated|edit|edited|created|modified|thought|mood|done|due|deadline|tip|example|summary|context|source|https?"
    r"|想法|备注|待办|更新|心情|记录|截止"
)
_SHORT_YEAR = lazy(r"^(\d\d?[-/.]\d\d?[-/.])(\d\d)$")


class Stamp(NamedTuple):
    day: str  # As written.
    speaker: str | None
    end: int  # Where the message begins, or the line's end when the message stands below.


def stamp_at(text: str, start: int, end: int, continues: bool, owner_names: tuple[str, ...]) -> Stamp | None:
    """The timestamp that opens this line. `continues` says that the paragraph has another line."""
    if found := _STAMP_FIRST.match(text, start, end):
        day = _with_century(found["day"])
        label = label_at(text, found.end(), end)
        if label and (speaker := _speaker(label[0])):
            return Stamp(day, speaker, label[1])
        speaker = _speaker(bare_name(text[found.end() : end]))
        # A few words after the time are a name only if a message follows; otherwise they are the entry itself.
        # Chat programs give the seconds, and their speakers speak again, which the titles of entries do not.
        has_message = (
            speaker
            and continues
            and not _STAMP_FIRST.match(text, end + 1)
            and (found["seconds"] or names_ai(speaker) or _recurs(text, found.end(), end))
        )
        if speaker and (has_message or names_owner(speaker, owner_names)):
            return Stamp(day, speaker, end)
        return Stamp(day, None, found.end())
    if (found := _NAME_FIRST.match(text, start, end)) and (speaker := _speaker(bare_name(found["name"]))):
        is_known = names_owner(speaker, owner_names) or names_ai(speaker)
        is_header = found.end() == end and (is_known or (continues and found["seconds"]))
        if is_header or found["colon"]:
            return Stamp(_with_century(found["day"]), speaker, found.end())
    return None


def cast(speakers: Collection[str], owner_names: tuple[str, ...]) -> tuple[dict[str, Voice], list[str]]:
    """The voice of each speaker in one note, and a warning if the owner cannot be told from the others."""
    people = [speaker for speaker in speakers if not names_ai(speaker)]
    voices = dict.fromkeys(speakers, Voice("ai", "ai_label"))
    owners = {person for person in people if names_owner(person, owner_names)}
    if owners or owner_names:
        return voices | {person: OWN if person in owners else Voice("quoted", "other_speaker") for person in people}, []
    if len(people) <= 1:
        return voices | dict.fromkeys(people, OWN), []
    names = ", ".join(people[:4])
    warning = tr(
        f"This chat has several speakers ({names}), so no line counts as yours. Put your name in MG_OWNER_NAMES.",
        f"这段聊天有多位发言人（{names}），因此都不算作你的话。请把你的名字填入 MG_OWNER_NAMES。",
    )
    return voices | dict.fromkeys(people, Voice("quoted", "unknown_speaker")), [warning]


def could_be_a_name(label: str) -> bool:
    return bool(_speaker(label)) and " " not in label


def _recurs(text: str, start: int, end: int) -> bool:
    words = f" {text[start:end].strip()}\n"
    return text.find(words, end) >= 0 or text.rfind(words, 0, start) >= 0


def _speaker(name: str) -> str | None:
    name = _ACCOUNT.sub("", name)
    return name if _NAME.fullmatch(name) and not _NOT_A_SPEAKER.fullmatch(name) else None


def _with_century(day: str) -> str:
    return _SHORT_YEAR.sub(r"\g<1>20\2", day)
