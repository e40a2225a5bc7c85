"""Which folders and Markdown files hold no notes, as far as their paths tell."""

import re
from pathlib import Path

from memory_garden.settings import Settings
from memory_garden.support.language import tr
from memory_garden.vault.conventions import folder_prefixes, is_under
from memory_garden.vault.obsidian import ObsidianConfig

_USUAL_TEMPLATE_FOLDER = r"[\W\d_]*(?:templates?|模板|模版)"
_TOOL_FOLDERS = ("/node_modules", "/logseq/bak", "/logseq/version-files")
_CONFLICT_COPY = (
    r"\.sync-conflict-\d{8}|[ (]conflicted copy[ )]|\((?:case conflict|conflicted|conflict \d)[^()]*\)|_conflict-\d{8}"
    r"|^conflict-files-obsidian-git\.|冲突的?(?:副本|拷贝)|[(（-]冲突(?:文件|版本)"
)


class Exclusions:
    """Each method gives the reason to leave a path out, or None."""

    def __init__(self, root: Path, config: ObsidianConfig, settings: Settings) -> None:
        self._config = config
        self._ignored = tuple(prefix.casefold() for prefix in config.ignored_prefixes)
        self._excluded = folder_prefixes(root, settings.excluded_folders)
        template_files = [note.removesuffix(".md") + ".md" for note in config.template_notes]
        self._templates = folder_prefixes(root, [*config.template_folders, *template_files])

    def of_folder(self, path: str) -> str | None:
        if not self._config.template_folders and re.fullmatch(_USUAL_TEMPLATE_FOLDER, path, re.IGNORECASE):
            return _template()
        if f"/{path}".endswith(_TOOL_FOLDERS):
            return tr("another program's files", "其他程序的文件")
        return self._by_setting(path, f"{self._config.prefix}{path}/")

    def of_file(self, path: str) -> str | None:
        in_obsidian = self._config.prefix + path
        name = path.casefold().rpartition("/")[2]
        if ("conflict" in name or "冲突" in name) and re.search(_CONFLICT_COPY, name):
            return tr("a sync tool's conflict copy; merge it into the note", "同步工具留下的冲突副本，请合并到原笔记")
        if name.endswith(".excalidraw.md"):
            return drawing()
        if any(pattern.search(in_obsidian) for pattern in self._config.ignored):
            return _ignored()
        return self._by_setting(path, in_obsidian)

    def _by_setting(self, path: str, in_obsidian: str) -> str | None:
        if is_under(path, self._excluded):
            return tr("excluded by MG_EXCLUDED_FOLDERS", "已被 MG_EXCLUDED_FOLDERS 排除")
        if is_under(in_obsidian, self._templates):
            return _template()
        return _ignored() if in_obsidian.casefold().startswith(self._ignored) else None


def drawing() -> str:
    return tr("an Excalidraw drawing", "Excalidraw 绘图")


def _template() -> str:
    return tr("holds templates, not notes", "是模板，不是笔记")


def _ignored() -> str:
    return tr("listed under Excluded files in Obsidian's settings", "在 Obsidian 设置的“忽略文件”之列")
