"""What each file of an export must hold. An import checks all of it before it writes anything."""

from __future__ import annotations

from datetime import date, datetime
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, Field, model_validator

from memory_garden.records import Answer, Authorship, Claim, Evidence, Reaction, RevisitAnswer, VerdictKind
from memory_garden.store.feedback import TopicAction
from memory_garden.store.opinions import Role

NOTE_ID = r"N[0-9a-f]{12}"


def _moment(text: str) -> str:
    datetime.fromisoformat(text)
    date.fromisoformat(text[:10])
    return text


def _dated(quote: Evidence) -> Evidence:
    if quote.date is not None:
        _moment(quote.date)
    return quote


Moment = Annotated[str, AfterValidator(_moment)]
Quote = Annotated[Evidence, AfterValidator(_dated)]
NoteId = Annotated[str, Field(pattern=f"^{NOTE_ID}$")]  # It becomes part of a file name.
_Number = Annotated[int, Field(ge=0, lt=2**32)]
Fingerprint = tuple[_Number, _Number, _Number]


class Privacy(BaseModel):
    """What is private beyond the marks in the vault. Format 1 has no such file."""

    folders: list[str] = []
    phrases: dict[NoteId, list[Fingerprint]] = {}


class Manifest(BaseModel):
    product: Literal["memory-garden"]
    format: int
    version: str
    exported_at: Moment
    settings: dict[str, str]


class RevisionEntry(BaseModel):
    number: int = Field(ge=1)
    path: str
    seen_at: Moment
    digest: str


class NoteEntry(BaseModel):
    id: NoteId
    path: str
    live: bool
    digest: str
    revisions: list[RevisionEntry] = Field(min_length=1)


class _Verdict(BaseModel):
    id: Annotated[str, Field(pattern=r"^V\w+$")]  # It becomes part of a card's file name.
    subject_id: str
    topic: str
    kind: VerdictKind
    note: str | None
    earlier: Quote | None
    later: Quote | None
    created_at: Moment
    claim: Claim
    retracted_at: Moment | None
    now: str | None = None


class _Reaction(BaseModel):
    candidate_id: str
    reaction: Reaction
    earlier: Quote
    later: Quote
    created_at: Moment


class _Showing(BaseModel):
    week: Moment
    candidate_id: str
    topic: str
    earlier: Quote
    later: Quote
    created_at: Moment


class _Revisit(BaseModel):
    id: str
    week: Moment
    topic: str
    view: Quote
    created_at: Moment


class _RevisitAnswer(BaseModel):
    id: str
    view: Quote
    answer: RevisitAnswer | None
    now: str | None
    created_at: Moment


class _Correction(BaseModel):
    note_id: NoteId
    quote: str
    field: Literal["date", "authorship", "private"]
    value: str
    created_at: Moment

    @model_validator(mode="after")
    def _value_fits_field(self) -> Self:
        if self.field == "date":
            fits = not self.value or date.fromisoformat(self.value).isoformat() == self.value
        else:
            fits = self.value in (get_args(Authorship) if self.field == "authorship" else ("true", "false"))
        if not fits:
            raise ValueError(f"{self.value!r} does not fit {self.field}")
        return self


class _TopicEdit(BaseModel):
    id: str
    action: TopicAction
    name: str
    anchors: list[list[Quote]] = Field(min_length=1)
    created_at: Moment


class _Turn(BaseModel):
    id: str
    conversation: str
    answer: Answer
    created_at: Moment


class _Opinion(BaseModel):
    candidate_id: str
    reader: str
    role: Role
    task: str
    topic: str
    kind: Literal["true_change", "parallel_stance"]
    confidence: float = Field(ge=0, le=1, strict=True)
    earlier: Quote
    later: Quote
    created_at: Moment


class _Reading(BaseModel):
    task: str
    reader: str
    role: Role
    places: list[tuple[NoteId, str, _Number, _Number, bool]]
    created_at: Moment


class _Purged(BaseModel):
    path: str
    digest: str
    phrases: list[Fingerprint] | None = None
    created_at: Moment


class _Sent(BaseModel):
    at: Moment
    destination: str
    purpose: str
    characters: int = Field(ge=0, lt=2**63)
    passages: list[str]


ROWS: dict[str, type[BaseModel]] = {
    "verdicts": _Verdict,
    "reactions": _Reaction,
    "showings": _Showing,
    "revisits": _Revisit,
    "revisit_answers": _RevisitAnswer,
    "corrections": _Correction,
    "topic_edits": _TopicEdit,
    "conversations": _Turn,
    "opinions": _Opinion,
    "readings": _Reading,
    "purged": _Purged,
    "sent": _Sent,
}
