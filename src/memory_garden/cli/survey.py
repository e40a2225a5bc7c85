"""After `init`: how the vault was read, in a few lines."""

from memory_garden.cli.session import say
from memory_garden.records import Share, Survey
from memory_garden.support.language import tr

_FORMATS_SHOWN = 4


def show_survey(survey: Survey, has_notes: bool, command: str) -> None:
    """`command` is the program's name, with the home if one is needed."""
    if has_notes:
        _show_shares(survey, command)
    elif survey.unread:
        say(tr("No Markdown notes were found there.", "那里没有 Markdown 笔记。"))
    else:
        say(tr("No notes were found there. Is it the right folder?", "那里没有找到笔记，请确认文件夹是否正确。"))
    for each in survey.unread[:_FORMATS_SHOWN]:
        files = f"{each.files:,} file{'s' * (each.files != 1)}"
        say(tr(f"Not read: {files} of {each.format}. ", f"未读取：{each.files:,} 个{each.format}文件。") + each.advice)


def _show_shares(survey: Survey, command: str) -> None:
    own = _percent(survey.own)
    say(
        tr(
            f"{own} of the text is your own and dated, so it can be compared.",
            f"{own} 的文字是你自己写的且有日期，可以用来比较。",
        )
    )
    others = {
        tr("has no date", "没有日期"): survey.undated,
        tr("is quoted", "是引用"): survey.quoted,
        tr("is an AI's", "是 AI 写的"): survey.ai,
    }
    for what, share in others.items():
        if share.notes:
            notes = f"{share.notes:,} note{'s' * (share.notes != 1)}"
            say(
                tr(
                    f"  {_percent(share)} {what}, in {notes}. Most: ",
                    f"  {_percent(share)} {what}，见于 {share.notes:,} 篇，最多的是：",
                )
                + tr(", ", "、").join(share.largest)
            )
    if any(share.notes for share in others.values()):
        say(
            tr(
                f"To see how a note was read: {command} inspect PATH\n"
                f"To correct that: {command} correct PATH --date 2021-03-04, or --authorship own",
                f"查看一篇笔记的读法：{command} inspect 路径\n更正：{command} correct 路径 --date 2021-03-04，或 --authorship own",
            )
        )


def _percent(share: Share) -> str:
    """Rounding never says "none" or "all" of some."""
    if share.notes and share.of_text < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share.of_text < 1 else f"{share.of_text:.0%}"
