"""What the offline planner says about a subject, in the language of the question."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memory_garden.agent.periods import ALWAYS
from memory_garden.agent.question import Question
from memory_garden.agent.schemas import Change, TopicTimeline
from memory_garden.records import Evidence
from memory_garden.support.language import tr
from memory_garden.support.periods import when


class Wording:
    def __init__(self, question: Question) -> None:
        self._question = question

    def joined(self, sentences: Iterable[str]) -> str:
        return self._tr(" ", "").join(filter(None, sentences))

    def change(self, change: Change) -> str:
        first, last = when(change.earlier), when(change.later)
        if change.signal == "revision":
            reply = self._tr(f"You rewrote this view in place, by {last}.", f"到 {last}，你已经在原处改写了这个看法。")
        elif first == last:
            reply = self._tr(
                f"In what you wrote on {last}, you seem to tell of a change yourself.",
                f"在 {last} 的笔记里，你似乎自己写到了一次转变。",
            )
        elif change.kind == "parallel_stance":
            reply = self._tr(
                f"By {last} a second view seems to stand beside the one of {first}.",
                f"到 {last}，在 {first} 的看法旁边似乎又多了一种。",
            )
        else:
            reply = self._tr(
                f"Your view may have changed: what you wrote on {last} differs from {first}.",
                f"你的看法可能变过：{last} 写的，和 {first} 的不一样。",
            )
        why = self._tr(
            "I can show what you wrote, not why: any reason is in your own words.",
            "我只能给出你写过什么，说不出缘由；若有缘由，就在你自己的话里。",
        )
        confirmed = self._tr("You have confirmed this before.", "你之前确认过这一点。")
        return self.joined(
            [reply, why * self._question.asks_why, confirmed * (change.verdict in ("accurate", "partly_accurate"))]
        )

    def unknowns_of(self, change: Change, has_counter_evidence: bool) -> list[str]:
        unknowns = [self._tr("Why it changed. Nearness in time is not a cause.", "变化的缘由。时间上相近不代表因果。")]
        if change.earlier.date == change.later.date and not change.earlier.revision:
            unknowns.append(
                self._tr(
                    "Whether you held the earlier view just as you recalled it.", "早先的看法是否正如你回忆的那样。"
                )
            )
        if not has_counter_evidence:
            unknowns.append(
                self._tr(
                    "Whether you went back on it. I looked for counter-evidence, but can miss it: read the later quotes.",
                    "之后是否有过反复。我找过相反的记录，但可能看漏，请自己读一读之后的几条。",
                )
            )
        return unknowns

    def held(self, earlier: Evidence, later: Evidence) -> str:
        first, last = when(earlier), when(later)
        return self._tr(
            f"Your view seems to have held: {first} and {last} say much the same.",
            f"你的看法似乎没有变：{first} 和 {last} 说的基本一致。",
        )

    def since_then(self, day: str) -> str:
        return self._tr(
            f"What you have thought since {day} without writing it down.", f"{day} 之后是否有过没写下来的想法。"
        )

    def denied(self) -> str:
        return self._tr(
            "You have set aside the one reading that these notes suggest, and I found no other.",
            "这些笔记能给出的那种解读你已经否定过了，我没有找到别的。",
        )

    def extent(self, record: Sequence[Evidence], timeline: TopicTimeline) -> str:
        years = sorted({quote.date[:4] for quote in record if quote.date and quote.relation != "nearby"})
        en, zh = (
            (f"from {years[0]} to {years[-1]}", f"{years[0]} 到 {years[-1]} 年")
            if years[1:]
            else (f"in {years[0]}", f"{years[0]} 年")
        )
        if timeline.total > len(record):
            return self._tr(
                f"Here are your words that come closest, {en}.", f"下面是你在 {zh}写的、最贴近这个问题的几条。"
            )
        return self._tr(f"Here is what I found of your words on it, {en}.", f"下面是我找到的、你在 {zh}写的相关内容。")

    def cannot_tell(self) -> str:
        return self._tr(
            "I found no change that I am sure of, which does not mean that there was none.",
            "我没有找到有把握的变化，但这不等于没有变过。",
        )

    def situations(self, earlier: Evidence, later: Evidence) -> str:
        first, last = when(earlier), when(later)
        return self._tr(
            f"{first} and {last} differ, but each speaks of its own situation.",
            f"{first} 和 {last} 的说法不同，但各自针对不同的情形。",
        )

    def one_day(self) -> str:
        return self._tr("I found no view from another day to compare.", "我没有找到其他时候的看法可供对照。")

    def offer_to_pair(self) -> str:
        return self._tr(
            "Do you see a change here? If so, pair the two quotes that show it.",
            "你自己看得出变化吗？如果有，可以把前后两条配成一对。",
        )

    def nearest(self, on_the_subject: bool) -> str:
        if on_the_subject:
            return self._tr(
                "I found no view of yours on this, only these mentions.",
                "我没有找到你对这件事的看法，只找到这些提到它的地方。",
            )
        return self._tr(
            "I am not sure that you wrote about this. These come nearest.",
            "我不确定你是否写过这件事，下面是最接近的几条。",
        )

    def nothing(self) -> str:
        since, until = self._question.period
        if self._question.period == ALWAYS:
            return self._tr("I found nothing on this in your notes.", "我在你的笔记里没有找到相关内容。")
        en = " ".join(filter(None, (since and f"from {since}", until and f"up to {until}", "" if until else "on")))
        zh = f"{since} 到 {until}" if since and until else f"{since} 及以后" if since else f"{until} 及以前"
        return self._tr(f"I found nothing on this in your notes {en}.", f"在 {zh} 的笔记里，我没有找到相关内容。")

    def other_words(self) -> str:
        return self._tr("Might you have written about it in other words?", "你会不会是用别的说法写过它？")

    def other_years(self, years: Sequence[int]) -> str:
        listed = self._tr(", ", "、").join(map(str, years))
        return self._tr(
            f"Outside that period, you wrote on it in {listed}.", f"在这段时间之外，你在 {listed} 年也写过。"
        ) * bool(years)

    def said_since(self, day: str) -> str:
        return self._tr(
            f"On {day} you told me what you think now; the timeline has it.",
            f"你在 {day} 告诉过我现在的想法，可在时间线里看到。",
        )

    def unread(self) -> str:
        return self._tr(
            "What the notes that I have not read yet say. `discover` reads them all.",
            "还没读到的笔记里写了什么。运行 `discover` 即可全部读完。",
        )

    def looked_up(self) -> str:
        return self._tr("These passages come closest to your question.", "笔记里和这个问题最相关的是这几段。")

    def from_then(self) -> str:
        return self._tr("Some of what you wrote then.", "这是你那段时间写下的一部分。")

    def _tr(self, en: str, zh: str) -> str:
        return tr(en, zh, self._question.language)
