"""What Claude Desktop starts: server.py VAULT [HOME], with the folders that were picked in its dialog."""

import sys
from pathlib import Path

from memory_garden import Garden, GardenError
from memory_garden.cli import main


def home_for(vault: Path, picked: str | None) -> Path:
    """The command line's home unless another was picked, so that its private folders and verdicts hold here too.

    The vault is only recorded. The first tool call reads it, so the host does not wait for the server to start.
    """
    with Garden(picked) as garden:
        home, known = garden.settings.home, garden.vault
        if known != vault:
            if known and known.exists():
                sys.exit(
                    f"{home} holds the garden of {known}. In the extension's settings, "
                    "pick that vault, or a garden folder of its own for this one."
                )
            garden.configure({"vault_path": vault})
        return home


def serve(vault: str, home: str = "") -> None:
    try:
        # A host may leave the placeholder of a field that was not filled in.
        folder = home_for(Path(vault).resolve(), None if home.startswith("${") else home or None)
    except GardenError as error:
        sys.exit(str(error))
    sys.argv[1:] = ["--home", str(folder), "mcp", "--read", "--host", "claude-desktop"]
    main()


if __name__ == "__main__":
    serve(*sys.argv[1:])
