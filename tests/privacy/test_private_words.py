import shutil

import pytest
from hypothesis import given as for_all
from hypothesis import strategies as st

from memory_garden import Garden
from memory_garden.errors import NotFound
from memory_garden.text.phrases import Wording, phrases
from memory_garden.vault import Unreadable, Vault

SECRET = "I think quokkas are the only company that I can bear."
DIARY = f"{SECRET}\n\nThe clinic rang about the results on Monday.\n\nI have told nobody at work about any of it."
OTHER = "Today the quokkas at the zoo were asleep."


@pytest.fixture(params=["tag", "folder", "note", "passage"])
def marked(request, garden, notes):
    """The path of a note whose secret is private, in each way that it can be."""
    path = "Therapy/2021-02-03.md"
    notes.write(path, "---\nprivate: true\n---\n" * (request.param == "tag") + DIARY)
    garden.configure({"private_folders": "Therapy" * (request.param == "folder")})
    garden.sync()
    if request.param in ("note", "passage"):
        garden.correct(path if request.param == "note" else garden.inspect(path).passages[0].id, private=True)
    return path


def test_private_words_are_private_however_they_are_repeated_and_after_their_note_is_gone(garden, notes, marked, given):
    notes.delete(marked)
    garden.sync()
    forms = [
        DIARY,
        f"Rain again. {SECRET} Then I slept.",
        f"> - {SECRET.upper()}",
        "I think **quokkas** are the only\n[[People|company]] that I can bear",
        f"As I told her, {SECRET[:-1]} these days!",
    ]
    for number, form in enumerate(forms):
        notes.write(f"Form {number}.md", f"A first line, number {number}.\n\n" * 9 + form)
    notes.write("Zoo.md", OTHER)
    assert given(garden) == ["Zoo.md"]
    assert garden._services.gate.holds_private_words(f"The user said: {SECRET}")
    assert not garden._services.gate.holds_private_words(OTHER)


def test_a_copy_made_before_the_mark_follows_it_both_ways(garden, notes, given, heard):
    notes.write("Diary.md", f"{DIARY}\n\n我其实一直没有告诉家里人这件事。")
    notes.write("Copy.md", DIARY)
    notes.write("摘录.md", "今天想到，我其实一直没有告诉家里人这件事，有点难过。")
    assert given(garden) == ["Copy.md", "Diary.md"]
    garden.correct("Diary.md", private=True)
    assert given(garden) == given(garden, "家里人") == []
    assert garden.inspect("Copy.md").private and garden.status().private_notes == 3
    assert "Copy.md" in heard.notices[-1] and "--not-private" in heard.notices[-1]
    garden.correct("Diary.md", private=False)
    assert given(garden) == ["Copy.md", "Diary.md"]


@pytest.mark.parametrize("mark", ["tags:: diary, private", "tags:: [[private]], a", "#[[private]]", "PriVate:: true"])
def test_logseqs_tags_and_any_letter_case_are_marks(garden, notes, given, mark):
    notes.write("a.md", f"{mark}\n\n{SECRET}")
    notes.write("b.md", f"tags:: private equity\n\n#[[private equity]] {OTHER}")
    assert given(garden) == ["b.md"]


@pytest.mark.parametrize("place", ["## {}", "%% {} %%", "---\nsummary: {}\n---", "```\n{}\n```"])
def test_a_sentence_that_is_in_no_passage_is_private_until_the_mark_is_taken_off(garden, notes, given, place):
    notes.write("a.md", place.format(SECRET) + "\n\nQuokkas again, says the diary. #private")
    notes.write("b.md", SECRET)
    assert given(garden) == []
    notes.write("a.md", place.format(SECRET) + "\n\nQuokkas again, says the diary.")
    assert given(garden) == ["a.md", "b.md"]


@pytest.mark.parametrize("place", ["## {}", "---\ntitle: {}\n---"])
def test_a_private_sentence_does_not_leave_as_a_heading(garden, notes, given, place):
    notes.write("b.md", f"{place.format(SECRET)}\n\n{OTHER}")
    notes.write("Why I moved to the coast last year.md", "No quokkas live here.")
    garden.sync()
    notes.write("a.md", f"#private\n\n{SECRET}\n\n[[Why I moved to the coast last year]]")
    assert given(garden) == ["Why I moved to the coast last year.md"]
    garden.correct("b.md", private=False)
    assert "b.md" in given(garden)


@pytest.mark.parametrize("first", [DIARY, "Nothing of the old text is left."])
def test_a_renamed_folder_is_followed_though_most_of_it_is_new(garden, notes, given, first):
    notes.write("Therapy/a.md", DIARY)
    garden.configure({"private_folders": "Therapy"})
    garden.sync()
    notes.move("Therapy", "Archive/Sessions")
    for name, text in (("a", first), ("b", "Two quokkas came."), ("c", "Three quokkas left.")):
        notes.write(f"Archive/Sessions/{name}.md", text)
    notes.write("Zoo.md", OTHER)
    assert given(garden) == ["Zoo.md"]


@pytest.mark.parametrize("synced_first", [True, False])
def test_a_folder_is_followed_though_no_sync_saw_a_note_in_it(garden, notes, given, synced_first):
    if not synced_first:
        (notes.root / "Therapy").mkdir()
    garden.configure({"private_folders": "therapy"})
    if synced_first:
        (notes.root / "Therapy").mkdir()
        garden.sync()
    notes.write("Therapy/a.md", DIARY)
    notes.move("Therapy", "Sessions")
    notes.write("Zoo.md", OTHER)
    assert given(garden) == ["Zoo.md"]
    notes.write("Trips/b.md", "Two quokkas came.")
    assert given(garden) == ["Trips/b.md", "Zoo.md"]


def test_an_empty_or_mistyped_private_folder_closes_no_other(garden, notes, given):
    (notes.root / "Therapy").mkdir()
    garden.configure({"private_folders": "Therapy, Helth"})
    notes.write("Trips/b.md", OTHER)
    assert given(garden) == ["Trips/b.md"]


@pytest.mark.parametrize("named_first", [True, False])
@pytest.mark.parametrize("link", ["", "[[{}]]"])
@pytest.mark.parametrize("sentence", [SECRET[:-1], "I want to leave my husband", "我其实一直没有告诉家里人"])
def test_a_private_sentence_does_not_leave_as_a_files_name(garden, notes, given, sentence, link, named_first):
    steps = [
        (f"{sentence}.md", f"---\ntitle: Zoo\n---\n{OTHER}"),
        ("a.md", f"#private\n\n{sentence}.\n\n{link.format(sentence)}\n\n- Groceries"),
    ]
    for step in steps if named_first else reversed(steps):
        notes.write(*step)
        garden.sync()
    notes.write("Groceries.md", "Leaves for the quokkas.")
    assert given(garden) == ["Groceries.md"]
    garden.correct(f"{sentence}.md", private=False)
    assert f"{sentence}.md" in given(garden)


def test_a_copy_can_be_shared_while_the_original_is_not(garden, notes, marked, given):
    notes.write("Copy.md", SECRET)
    garden.sync()
    garden.correct("Copy.md", private=False)
    assert given(garden) == ["Copy.md"]


def test_a_pasted_passage_stays_private_when_it_is_then_edited(garden, notes, marked, given):
    notes.write("Pasted.md", SECRET)
    garden.sync()
    notes.write("Pasted.md", f"{SECRET.replace('only', 'sole')}\n\nWombats dig well.")
    assert given(garden) == [] and given(garden, "wombats") == ["Pasted.md"]


def test_a_short_sentence_is_private_by_itself_and_too_common_to_be_within_another(garden, notes, given):
    notes.write("Diary.md", "#private\n\nI hate quokkas. The clinic rang about the results on Monday.")
    notes.write("Moved.md", "- I hate quokkas")
    notes.write("Other.md", "Nobody could say I hate quokkas.")
    assert given(garden) == ["Other.md"]


def test_taking_the_tag_off_shares_what_stands_there_and_not_what_was_cut(garden, notes, given):
    notes.write("Diary.md", f"#private\n\n{SECRET}\n\n{OTHER}")
    garden.sync()
    notes.write("Diary.md", OTHER)
    notes.write("Pasted.md", SECRET)
    assert given(garden) == ["Diary.md"]


def test_a_mark_that_is_lost_in_a_move_still_holds(garden, notes, given):
    notes.write("Diary.md", f"---\nprivate: true\n---\n{DIARY}")
    garden.sync()
    notes.delete("Diary.md")
    notes.write("Merged.md", f"{DIARY}\n\n{OTHER}")
    assert given(garden) == []
    garden.correct("Merged.md", private=False)
    assert given(garden) == ["Merged.md"]


def test_a_templates_lines_in_a_private_note_hide_nothing_else(garden, notes, given):
    template = "## Gratitude\n\nWhat am I grateful for today?\n\n"
    notes.write("2021-01-01.md", f"#private\n\n{template}{SECRET}")
    notes.write("2021-01-02.md", template)
    garden.sync()
    notes.write("2021-01-02.md", template + OTHER)
    assert given(garden) == ["2021-01-02.md"]


@pytest.mark.parametrize("name", ["Archive/Therapy", "Counselling"])
@pytest.mark.parametrize("synced_first", [True, False])
def test_a_private_folder_is_followed_and_so_covers_its_later_notes(garden, notes, given, heard, name, synced_first):
    notes.write("Therapy/2021/Diary.md", DIARY)
    garden.sync()
    garden.configure({"private_folders": "Therapy"})
    if synced_first:
        garden.sync()
    notes.move("Therapy", name)
    notes.write(f"{name}/New.md", OTHER)
    assert given(garden) == []
    notes.write(f"{name}/Newer.md", "More quokkas.")
    assert given(garden) == []
    assert any(f'correct "{name}" --not-private' in notice for notice in heard.notices)
    assert garden.share_folder(name)
    assert len(given(garden)) == 3


def test_a_note_moved_out_of_a_private_folder_does_not_close_the_one_it_joins(garden, notes, given):
    garden.configure({"private_folders": "Therapy"})
    for path, text in {"Therapy/a.md": DIARY, "Daily/b.md": OTHER, "Daily/c.md": "Tea."}.items():
        notes.write(path, text)
    garden.sync()
    notes.move("Therapy/a.md", "Daily/a.md")
    garden.sync()
    notes.write("Daily/a.md", "Wholly new words on quokkas.")
    assert given(garden) == ["Daily/b.md"]


def test_only_the_user_opens_a_folder_and_a_lost_setting_does_not(garden, notes, given):
    notes.write("Therapy/Diary.md", DIARY)
    with Garden(garden.settings.home, private_folders="Therapy") as shell:
        shell.sync()
    assert given(garden) == []
    garden.configure({"private_folders": "Therapy"})
    garden.configure({"private_folders": ""})
    assert given(garden) == ["Therapy/Diary.md"]


def test_words_moved_to_a_private_note_leave_as_no_revision(garden, notes):
    notes.write("2021-02-03.md", "I hate my job at Quokka Bank.")
    garden.sync()
    notes.write("2021-02-03.md", "I love my job at Quokka Bank.")

    def shown():
        garden.topics()
        return garden.tools("host").call("discover_cognitive_shifts", {}).model_dump_json()

    assert "I hate my job" in shown()
    notes.write("Honest.md", "#private\n\nI hate my job at Quokka Bank.")
    assert "I hate my job" not in shown()


def test_a_note_is_withheld_while_it_cannot_be_read_for_marks(garden, notes, given, monkeypatch):
    notes.write("Diary.md", DIARY)
    garden.sync()
    notes.write("Diary.md", f"{DIARY}\n\nOne more line.")

    def locked(*_):
        raise Unreadable("locked")

    with monkeypatch.context() as patch:
        patch.setattr(Vault, "read", locked)
        assert given(garden) == []
    assert given(garden) == ["Diary.md"]


@pytest.mark.parametrize("order", ["import first", "init first"])
def test_privacy_survives_an_export_though_the_vault_was_rearranged(garden, notes, marked, given, tmp_path, order):
    notes.write("Medical/Notes.md", "Allergic to quokkas.")
    garden.configure({"excluded_folders": "Medical"})
    export = garden.export(tmp_path / "export").path
    notes.move("Therapy", "Old")
    notes.write("Pasted.md", f"Rain again. {SECRET}")
    notes.write("Zoo.md", OTHER)
    with Garden(tmp_path / "new") as new:
        steps = [lambda: new.import_(export), lambda: new.init(notes.root)]
        for step in steps if order == "import first" else reversed(steps):
            step()
        assert given(new) == ["Zoo.md"]


def test_a_purged_note_is_known_by_its_words_and_its_private_words_stay_private(garden, notes, marked, given):
    garden.purge(marked, erase=True)
    notes.delete(marked)
    garden.sync()
    notes.write("Renamed.md", f"Slept badly.\n\n{DIARY}")
    notes.write("2020-01-01.md", (notes.root / "2020-01-01.md").read_text("utf-8") + f"\n{SECRET}")
    assert given(garden) == []
    with pytest.raises(NotFound, match="purged"):
        garden.inspect("Renamed.md")


@pytest.mark.parametrize("synced_between", [True, False])
def test_a_purge_does_not_swallow_a_later_note_of_that_name_or_template(garden, notes, synced_between):
    template = (
        "What am I grateful for today, and whom shall I tell?\n\nWhat would make tomorrow a better day than this?\n\n"
    )
    notes.write("Untitled.md", template + SECRET)
    notes.write("Yesterday.md", template + "Tea.")
    garden.purge("Untitled.md", erase=True)
    shutil.move(notes.root / "Untitled.md", notes.root.parent / "bin.md")
    if synced_between:
        garden.sync()
    notes.write("Untitled.md", template + "Wombats dig well, and I admire that.")
    assert garden.sync().added == synced_between
    notes.move("Untitled.md", "Wombats.md")
    assert not garden.sync().skipped
    shutil.move(notes.root.parent / "bin.md", notes.root / "Back.md")
    assert [skipped.path for skipped in garden.sync().skipped] == ["Back.md"]


WORDS = st.lists(st.sampled_from(["quokka", "I", "never", "told", "angel", "2021", "家", "里人"]), max_size=40).map(
    " ".join
)


@for_all(WORDS, WORDS.filter(lambda words: len(words.replace(" ", "").encode()) >= 18), WORDS)
def test_a_sentence_is_found_within_any_text(before, sentence, after):
    found, wording = phrases([sentence]), Wording(f"{before}, **{sentence.upper()}** {after}")
    assert found and all(map(wording.holds, found))
