"""One error family. Each message is one line that names the cause and the remedy."""


class GardenError(Exception):
    """Anything that the user can understand and act on."""


class BadInput(GardenError):
    """An argument or setting is malformed, or past a limit."""


class NotFound(GardenError):
    """A named note, passage, candidate, topic or card does not exist."""


class VaultError(GardenError):
    """The vault is missing, or not in a state that is safe to sync."""


class StoreError(GardenError):
    """The garden's database or home cannot be read or written."""


class ModelError(GardenError):
    """A local model or a chat endpoint is unavailable, or gave nothing usable."""


class Refused(GardenError):
    """Consent, permission or a gate stands in the way."""
