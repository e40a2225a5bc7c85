import shutil

import pytest

from memory_garden import Garden

ALLERGY = "I am allergic to quokkas."


@pytest.fixture(autouse=True)
def excluded(garden, notes):
    notes.write("Life/Medical/Allergies.md", ALLERGY)
    notes.write("Life/Zoo.md", "The quokkas at the zoo were asleep.")
    garden.configure({"excluded_folders": "life/medical"})
    garden.sync(vectors=False)


def read(garden):
    garden.sync(vectors=False)
    return sorted({quote.path for quote in garden.search("quokkas", mode="keyword")})


def test_a_renamed_folder_stays_unread_until_the_setting_is_corrected(garden, notes, heard):
    notes.move("Life/Medical", "Health")
    notes.write("Today.md", "Quokkas again.")
    assert read(garden) == ["Life/Zoo.md"]
    assert "Health, Today.md" in heard.notices[-1]

    notes.write("Health/Later.md", "The quokkas made me sneeze.")
    notes.write("Tomorrow.md", "More quokkas.")
    assert read(garden) == ["Life/Zoo.md", "Tomorrow.md"]
    notes.move("Health", "Body")
    assert read(garden) == ["Life/Zoo.md", "Tomorrow.md"]

    garden.configure({"excluded_folders": "life/medical, Body"})
    assert read(garden) == ["Life/Zoo.md", "Today.md", "Tomorrow.md"]
    garden.configure({"excluded_folders": ""})
    assert "Body/Allergies.md" in read(garden)


def test_known_notes_that_move_with_it_are_still_read(garden, notes):
    notes.move("Life", "Home")
    assert read(garden) == ["Home/Zoo.md"]


def test_notes_poured_into_another_folder_stay_unread(garden, notes):
    notes.move("Life/Medical/Allergies.md", "Life/Allergies.md")
    (notes.root / "Life/Medical").rmdir()
    assert read(garden) == ["Life/Zoo.md"]


def test_a_folder_that_is_cut_and_pasted_later_stays_unread(garden, notes):
    shutil.rmtree(notes.root / "Life/Medical")
    garden.sync(vectors=False)
    notes.write("Health/Allergies.md", ALLERGY)
    notes.write("Today.md", "Quokkas again.")
    assert read(garden) == ["Life/Zoo.md", "Today.md"]


def test_giving_the_name_back_lets_the_other_new_notes_in(garden, notes):
    notes.move("Life/Medical", "Health")
    notes.write("Today.md", "Quokkas again.")
    garden.sync(vectors=False)
    notes.move("Health", "Life/Medical")
    assert read(garden) == ["Life/Zoo.md", "Today.md"]


def test_obsidians_excluded_folder_stays_unread_when_renamed_or_when_its_settings_go_missing(garden, notes, heard):
    notes.write(".obsidian/app.json", '{"userIgnoreFilters": ["Clinic/"]}')
    notes.write("Clinic/Visit.md", ALLERGY)
    assert read(garden) == ["Life/Zoo.md"]
    notes.delete(".obsidian/app.json")
    assert read(garden) == ["Life/Zoo.md"]

    notes.write(".obsidian/app.json", '{"userIgnoreFilters": ["Clinic/"]}')
    notes.move("Clinic", "Doctor")
    assert read(garden) == ["Life/Zoo.md"]
    assert "Doctor. Put its new name in Obsidian's Excluded files" in heard.notices[-1]
    notes.write(".obsidian/app.json", "{}")
    assert read(garden) == ["Doctor/Visit.md", "Life/Zoo.md"]


def test_an_export_carries_what_is_held_back(garden, notes, tmp_path):
    notes.move("Life/Medical", "Health")
    garden.sync(vectors=False)
    with Garden(tmp_path / "new") as new:
        new.import_(garden.export(tmp_path / "export").path)
        new.init(notes.root, vectors=False)
        assert read(new) == ["Life/Zoo.md"]
