"""The digest, the reminder and the year. None holds anything private."""

from __future__ import annotations

from pathlib import Path

from memory_garden.garden.discovery import DiscoveryMethods
from memory_garden.garden.feedback import FeedbackMethods
from memory_garden.garden.notes import NoteMethods
from memory_garden.records import Weekday
from memory_garden.support.arguments import check_choice
from memory_garden.support.language import speaks_its_language
from memory_garden.support.paths import typed_path


@speaks_its_language
class ReportMethods(NoteMethods, DiscoveryMethods, FeedbackMethods):
    def digest(self, *, wait: bool = True) -> str:
        """This week as Markdown for Obsidian."""
        from memory_garden.discovery.reports.digest import digest

        week = self.discover(wait=wait, answered=True)
        return digest(week, self.verdicts(), self._services.sharing(), self.link)

    def reminder(self, day: Weekday = "sunday", at: str = "18:00") -> str:
        """A weekly appointment, as the text of a calendar file."""
        from memory_garden.discovery.reports.reminder import calendar_file

        check_choice(day, Weekday)
        return calendar_file(day, at)

    def years(self) -> list[int]:
        """Those in which something was written or answered, the latest first."""
        from memory_garden.discovery.reports.year import years

        return years(self._synced_once().store)

    def year(self, number: int, *, wait: bool = True) -> str:
        """One self-contained HTML page: what changed in that year, what held and what fell silent."""
        from memory_garden.discovery.reports.year import YearReview
        from memory_garden.discovery.reports.year_page import year_page

        self.topics(wait=wait)
        services = self._services
        review = YearReview(number, services.store, services.sharing(), services.engines.offline_engine())
        return year_page(review.gathered(services.store.feedback.today().verdicts()[::-1], self.revisits()))

    def save_report(self, text: str, file: Path | str) -> Path:
        """Write a digest, reminder or year to a file, which may not lie in the vault."""
        from memory_garden.discovery.reports.saving import save

        save(text, path := typed_path(file), self.vault, self.settings.home)
        return path
