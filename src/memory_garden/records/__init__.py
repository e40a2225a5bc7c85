"""The plain records that `Garden` returns. Field names are also the keys of the JSON output."""

from memory_garden.records.answers import LONGEST_REQUEST, Answer, AnswerType, Conversation, TraceStep
from memory_garden.records.changes import (
    CHANGES,
    Candidate,
    Claim,
    Discovery,
    Extraction,
    GivenReaction,
    Reaction,
    Relation,
    Revisit,
    RevisitAnswer,
    Said,
    Signal,
    Timeline,
    TopicSummary,
    Verdict,
    VerdictKind,
    Week,
    Weekday,
)
from memory_garden.records.evidence import (
    LONGEST_QUOTE,
    Authorship,
    DateSource,
    Evidence,
    Found,
    Passage,
    Precision,
    SearchMode,
)
from memory_garden.records.models import Consent, ModelStatus, Provider, Purpose, Sent
from memory_garden.records.notes import (
    Note,
    Revision,
    SavedCorrection,
    Share,
    Skipped,
    Source,
    Status,
    Survey,
    SyncReport,
    UnreadFiles,
    Verification,
)
from memory_garden.records.serialising import to_json
from memory_garden.records.upkeep import Check, Purge, Transfer

__all__ = [
    "CHANGES", "LONGEST_QUOTE", "LONGEST_REQUEST", "Answer", "AnswerType", "Authorship", "Candidate", "Check",
    "Claim", "Consent", "Conversation", "DateSource", "Discovery", "Evidence", "Extraction", "Found",
    "GivenReaction", "ModelStatus", "Note", "Passage", "Precision", "Provider", "Purge", "Purpose", "Reaction",
    "Relation", "Revision", "Revisit", "RevisitAnswer", "Said", "SavedCorrection", "SearchMode", "Sent", "Share",
    "Signal", "Skipped", "Source", "Status", "Survey", "SyncReport", "Timeline", "TopicSummary", "TraceStep",
    "Transfer", "UnreadFiles", "Verdict", "VerdictKind", "Verification", "Week", "Weekday", "to_json",
]  # fmt: skip
