"""Files that hold writing in a format other than Markdown, and the usual way to convert each."""

from collections import Counter
from collections.abc import Iterable

from memory_garden.records import UnreadFiles
from memory_garden.support.language import tr


def unread_files(paths: Iterable[str]) -> tuple[UnreadFiles, ...]:
    """The most numerous first. Pictures, recordings and the like are no cause for advice."""
    by_suffix = {suffix: (name, advice) for suffixes, name, advice in _formats() for suffix in suffixes.split()}
    found = Counter(filter(None, (by_suffix.get(path.rpartition(".")[2].lower()) for path in paths)))
    return tuple(UnreadFiles(name, count, advice) for (name, advice), count in found.most_common())


def _formats() -> list[tuple[str, str, str]]:
    def pandoc(suffix: str) -> str:
        command = f"`pandoc NOTE.{suffix} -t gfm -o NOTE.md`"
        return tr(f"Convert each with {command}.", f"可用 {command} 逐个转换。")

    importer = tr(
        "Obsidian's Importer plugin converts them to Markdown.", "可用 Obsidian 的 Importer 插件转成 Markdown。"
    )
    return [
        (
            "json dayone",
            tr("JSON, such as a Day One export", "JSON（如 Day One 的导出）"),
            tr(
                "Obsidian's Day One Importer plugin converts that to Markdown; Importer converts Roam's and Google Keep's.",
                "Day One 的导出可用 Obsidian 的 Day One Importer 插件转成 Markdown，Roam 和 Google Keep 的用 Importer 插件。",
            ),
        ),
        ("enex notes", tr("Evernote", "Evernote / 印象笔记"), importer),
        ("html htm", "HTML", importer),
        ("bear2bk", "Bear", importer),
        ("docx doc", "Word", pandoc("docx")),
        ("odt rtf", tr("OpenDocument or RTF", "OpenDocument 或 RTF"), pandoc("odt")),
        ("org", "Org", pandoc("org")),
        ("rst", "reStructuredText", pandoc("rst")),
        (
            "txt text",
            tr("plain text", "纯文本"),
            tr(
                "Plain text is Markdown already: rename them to end in .md.",
                "纯文本本身就是 Markdown：把扩展名改为 .md 即可。",
            ),
        ),
        ("zip", "ZIP", tr("If that is an export of notes, unpack it first.", "如果这是导出的笔记，请先解压。")),
    ]
