"""Holds the garden that the page shows: the user's own, or the demo in a home of its own."""

from __future__ import annotations

import threading

from memory_garden.errors import Refused
from memory_garden.garden import Garden
from memory_garden.support.language import tr
from memory_garden.web.activity import Activity
from memory_garden.web.worker import Worker


class ServedGarden:
    """`own` should report to `activity`, or the page will show no progress."""

    def __init__(self, own: Garden, activity: Activity) -> None:
        self.garden, self.activity = own, activity
        self._own = own
        self._switching = threading.Lock()
        if own.settings.public_demo_mode:
            own.prepare_demo()
        self.worker = Worker(own, activity)

    @property
    def can_leave_demo(self) -> bool:
        return self.garden is not self._own

    def show_demo(self, wanted: bool) -> None:
        with self._switching:
            if wanted == self.garden.settings.public_demo_mode:
                return
            if not (wanted or self.can_leave_demo):
                raise demo_only()
            language = self.garden.settings.language
            garden = Garden(reporter=self.activity, public_demo_mode=True) if wanted else self._own
            if garden.settings.language != language:
                garden.configure({"language": language})
            if wanted:
                garden.prepare_demo()
            self.worker.stop()
            self.garden, self.worker = garden, Worker(garden, self.activity)


def demo_only() -> Refused:
    return Refused(
        tr(
            "The demo reads only its invented vault. Leave the demo, or serve without demo mode.",
            "演示只读取虚构的仓库。请退出演示，或在不启用演示模式的情况下重新启动。",
        )
    )
