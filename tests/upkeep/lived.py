"""A garden with a past."""

from gardening import CONTRAST

from memory_garden.records import Answer, Sent

OLD_VIEW, NEW_VIEW = "I hate keeping quokkas in the zwinger.", "I love keeping quokkas in the zwinger."
CUT, CHINESE = "Xylophonist Vorquel once lent me his umbrella.", "我把钥匙藏在了鹦鹉螺标本的后面。"
DIARY = f"---\ndate: 2021-03-04\n---\n{NEW_VIEW}\n\n{CHINESE}"


def live_in(garden, notes):
    notes.write("2023-05-04.md", CONTRAST)
    notes.write("Errands.md", "Bought bread at the corner shop.")
    notes.write("Gone.md", "A note that was later deleted.")
    notes.write("Diary.md", f"---\ndate: 2021-03-04\n---\n{OLD_VIEW}\n\n{CHINESE}\n\n{CUT}")
    garden.init(notes.root)
    garden.extract_snapshots()
    notes.write("Diary.md", DIARY)
    notes.delete("Gone.md")
    garden.sync()

    by_path = {candidate.later.path: candidate for candidate in garden.discover().candidates}
    diary, plans = by_path["Diary.md"], by_path["2023-05-04.md"]
    for candidate in (diary, plans):
        garden.react(candidate.id, "true")
        garden.add_verdict(candidate.id, "undecided")
        garden.add_verdict(candidate.id, "accurate", "Yes, that is how it went.")
    garden.rename_topic(diary.topic, "pets")
    garden.rename_topic(plans.topic, "planning")
    garden.correct(garden.inspect("Diary.md").passages[1].id, private=True)
    garden.correct("Errands.md", date="2019-06-01")
    garden.memory.remember("My bicycle is serviced every spring.")
    garden.topics()

    store = garden._services.store
    turns = [
        ("Q1", "K1", plans.later),
        ("Q2", "K1", diary.earlier),
        ("Q3", "K1", plans.later),
        ("Q4", "K2", plans.later),
    ]
    for id_, conversation, quote in turns:
        reply = f"You wrote: {quote.quote} [{quote.id}]"
        store.conversations.add(
            Answer(
                id_,
                "Why?",
                "lookup",
                reply,
                "rules",
                "done",
                conversation,
                citations=(quote,),
                consulted=(quote.note_id,),
            )
        )
    store.memo.put([("pair", NEW_VIEW.encode(), store.passages.of_note(diary.later.note_id)[:1])])
    for _ in range(2):
        store.outbound.log(Sent("2024-01-01T10:00:00+00:00", "example.com", "ask", 10, ("Diary.md:4",)))


def files_holding(folder, *words):
    files = [file for file in folder.rglob("*") if file.is_file()]
    return [file.name for file in files if any(word.encode() in file.read_bytes() for word in words)]
