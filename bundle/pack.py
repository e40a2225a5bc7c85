"""Build dist/memory-garden.mcpb, the extension for Claude Desktop. Needs the `dev` extra, and Node for the packer."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import tomli_w

from memory_garden import __version__

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parent
PACKER = "@anthropic-ai/mcpb@2.1.2"
PYTHON = "3.11"  # The host fetches it. The tests run on this one.
# uv takes one version of a library for all systems, unless told to resolve these apart. Intel Macs and macOS 13
# (Darwin 22) have wheels only for older ones.
OLD_MAC = "sys_platform == 'darwin' and (platform_machine == 'x86_64' or 'Kernel Version 22.' in platform_version)"
OTHERS = "sys_platform != 'darwin' or (platform_machine != 'x86_64' and 'Kernel Version 22.' not in platform_version)"


def stage(folder: Path) -> None:
    """The product goes in as a wheel. The host installs its dependencies, with uv."""
    subprocess.run([sys.executable, "-m", "build", "-q", "--wheel", "-o", folder, PROJECT], check=True)
    (wheel,) = folder.glob("*.whl")
    project = {
        "project": {
            "name": "memory-garden-bundle",
            "version": __version__,
            "requires-python": f"=={PYTHON}.*",
            "dependencies": ["memory-garden"],
        },
        "tool": {
            "uv": {
                "sources": {"memory-garden": {"path": wheel.name}},
                "environments": [OTHERS, OLD_MAC],
                "constraint-dependencies": [f"onnxruntime<1.24; {OLD_MAC}"],
            }
        },
    }
    manifest = json.loads((HERE / "manifest.json").read_text(encoding="utf-8")) | {"version": __version__}
    (folder / "pyproject.toml").write_text(tomli_w.dumps(project), encoding="utf-8")
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=2), encoding="utf-8")
    (folder / ".python-version").write_text(f"{PYTHON}\n", encoding="utf-8")
    for file in (HERE / "server.py", PROJECT / "LICENSE"):
        shutil.copy(file, folder)


def build(bundle: Path) -> None:
    if not (npx := shutil.which("npx")):
        sys.exit("The packer runs on Node. Install Node, and run this again.")
    bundle.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        stage(folder := Path(scratch))
        subprocess.run([npx, "--yes", PACKER, "validate", folder / "manifest.json"], check=True)
        subprocess.run([npx, "--yes", PACKER, "pack", folder, bundle], check=True)


if __name__ == "__main__":
    build(PROJECT / "dist" / "memory-garden.mcpb")
