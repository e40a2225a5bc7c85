"""The local engine's libraries, which the install leaves out on a platform that has no wheels for them."""

from importlib.util import find_spec

from memory_garden.support.language import tr

_NEEDED = ("onnxruntime", "onnx", "tiktoken")


def why_unavailable() -> str | None:
    """The cause and the remedy, or None where the local engine can run. Nothing is imported to find out."""
    if not (missing := ", ".join(name for name in _NEEDED if not find_spec(name))):
        return None
    return tr(
        f"The local engine is unavailable without {missing}, which some systems have no build of. "
        "Install again with Python 3.11 to 3.13, on 64-bit Windows, Linux, or macOS 13 or later.",
        f"本地引擎不可用：没有安装 {missing}，部分系统没有它的安装包。"
        "请在 64 位 Windows、Linux 或 macOS 13 及以上，用 Python 3.11 至 3.13 重新安装。",
    )
