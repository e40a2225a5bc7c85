"""What `init` says of how the vault was read."""


def test_init_names_the_notes_with_the_most_undated_quoted_and_ai_text(cli, notes):
    notes.write("2021-03-04.md", f"{'Mine. ' * 8}Me.\n\n> Short one.")
    notes.write("Ideas.md", "No date on this one.")
    notes.write("Clippings/Essay.md", "A longer quotation.")
    shown = cli.run("init", notes.root).stdout
    assert "51% of the text is your own and dated" in shown
    assert "20% has no date, in 1 note. Most: Ideas.md" in shown
    assert "29% is quoted, in 2 notes. Most: Clippings/Essay.md, 2021-03-04.md" in shown
    assert "correct PATH" in shown and "AI" not in shown


def test_a_folder_of_other_formats_is_told_how_to_become_markdown(cli, notes):
    for path in ("Journal.json", "a.ENEX", "Old/b.txt", "Old/c.txt", "photo.jpg", ".hidden.txt"):
        notes.write(path, "Text.")
    shown = cli.run("init", notes.root).stdout
    assert all(words in shown for words in ("No Markdown notes", "2 files of plain text", "Day One", "Evernote"))
    assert "right folder" not in shown and "Next" not in shown
    assert [each["files"] for each in cli.json("init")["survey"]["unread"]] == [2, 1, 1]
