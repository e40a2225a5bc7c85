"""Files that ship with the package."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
DEMO_VAULT = _PACKAGE / "demo_vault"


def bundled(name: str) -> Path:
    """A top-level file or folder of the project: the wheel carries a copy, a checkout has the original."""
    copy = _PACKAGE / "bundled" / name
    return copy if copy.exists() else _PACKAGE.parents[1] / name
