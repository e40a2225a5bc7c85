"""Invented notes in the layouts of many importers. Marks in `forms.txt` give the reading of their passages.

MINE, THEIRS and ROBOT are voices, `{2021-03}` is a date as it is shown, and ABSENT must be in no passage.
"""

import re
from pathlib import Path

import pytest

from memory_garden.support import periods

VOICES = {"MINE": "own", "THEIRS": "quoted", "ROBOT": "ai"}
MARK = re.compile(r"MINE|THEIRS|ROBOT|\{(?:\d[-\w]+)?\}")
FORMS = re.findall(
    r"(?ms)^=== (.+?) \| (.+?)\n(.*?)(?=^=== |\Z)", Path(__file__).with_name("forms.txt").read_text(encoding="utf-8")
)


@pytest.mark.parametrize(("path", "text"), [form[1:] for form in FORMS], ids=[form[0] for form in FORMS])
def test_each_passage_has_the_voice_and_the_date_that_it_is_marked_with(parse, path, text):
    marks = MARK.findall(text)
    # The marks themselves must not help the parser.
    passages = parse(MARK.sub("Zq", text), path).passages
    holders = [passage for passage in passages for _ in range(passage.text.count("Zq"))]
    found = [p.authorship if mark in VOICES else periods.when(p) for mark, p in zip(marks, holders, strict=True)]
    assert marks
    assert found == [VOICES.get(mark, mark.strip("{}")) for mark in marks]
    assert not [passage for passage in passages if "ABSENT" in passage.text]
