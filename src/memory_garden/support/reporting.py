"""How long work tells a front end what it is doing."""


class Reporter:
    """Silent, and declines every question. Front ends override what they can show."""

    can_ask = False  # Whether `confirm` reaches a person.

    def progress(self, task: str, done: int, total: int) -> None:
        """`done` of `total` steps of `task` are finished."""

    def notice(self, message: str) -> None:
        """Something that the user should hear, such as a fallback."""

    def confirm(self, question: str) -> bool:
        return False
