"""Get the base models' files from the hub, a mirror or a folder, and check each against its hash."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from memory_garden.errors import ModelError
from memory_garden.models.local.catalogue import Base, BaseFile
from memory_garden.support.language import tr

_HUB = "https://huggingface.co"
_PATIENCE_SECONDS, _CONNECT_SECONDS = 120, 15
_CHUNK = 1 << 20


def is_folder(source: str | None) -> bool:
    return bool(source) and not str(source).lower().startswith(("http://", "https://"))


def from_folder(base: Base, file: BaseFile, folder: Path) -> Path:
    places = [folder / base.repo / file.name, folder / base.name / file.name]
    path = next((place for place in places if place.is_file()), None)
    if not path:
        raise ModelError(
            tr(
                f"{places[0]} is missing. Put it there from huggingface.co/{base.repo}, or unset MG_MODELS_SOURCE.",
                f"缺少 {places[0]}。请从 huggingface.co/{base.repo} 下载后放到该处，或取消 MG_MODELS_SOURCE。",
            )
        )
    if not _is_genuine(path, file):
        raise _wrong_hash(str(path), base)
    return path


def from_hub(base: Base, file: BaseFile, downloads: Path, mirror: str | None, on_bytes: Callable[[int], None]) -> Path:
    """A download that was cut off goes on where it stopped."""
    path = downloads / base.repo / file.name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    _download(base, file, path, (mirror or os.environ.get("HF_ENDPOINT") or _HUB).rstrip("/"), on_bytes)
    if not _is_genuine(path, file):
        path.unlink()
        raise _wrong_hash(f"{base.repo}/{file.name}", base)
    return path


def _download(base: Base, file: BaseFile, path: Path, hub: str, on_bytes: Callable[[int], None]) -> None:
    """Plain requests, since the hub's client cannot fetch part of a file, and reports on its use."""
    import httpx2

    url, timeout = (
        f"{hub}/{base.repo}/resolve/{base.revision}/{file.name}",
        httpx2.Timeout(_PATIENCE_SECONDS, connect=_CONNECT_SECONDS),
    )
    try:
        with path.open("r+b") as out:
            for part in file.parts:
                if (start := max(part.start, out.seek(0, os.SEEK_END))) >= part.stop:
                    continue
                wanted = {"Range": f"bytes={start}-{part.stop - 1}", "Accept-Encoding": "identity"}
                with httpx2.stream("GET", url, headers=wanted, timeout=timeout, follow_redirects=True) as reply:
                    reply.raise_for_status()
                    out.seek(
                        start if reply.status_code == httpx2.codes.PARTIAL_CONTENT else 0
                    )  # Some mirrors send all.
                    for chunk in reply.iter_bytes(_CHUNK):
                        out.write(chunk)
                        on_bytes(sum(len(range(each.start, min(each.stop, out.tell()))) for each in file.parts))
                        if out.tell() >= file.size:
                            break
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        cause = str(error).strip().partition("\n")[0][:120] or type(error).__name__
        raise ModelError(
            tr(
                f"Cannot download {base.repo} from {hub} ({cause}). "
                "Check the network and try again, or set MG_MODELS_SOURCE to a mirror or a folder.",
                f"无法从 {hub} 下载 {base.repo}（{cause}）。请检查网络后重试，或把 MG_MODELS_SOURCE 设为镜像地址或文件夹。",
            )
        ) from None


def _is_genuine(path: Path, file: BaseFile) -> bool:
    hashed = hashlib.sha256()
    with path.open("rb") as stream:
        for part in file.parts:
            stream.seek(part.start)
            for start in part[::_CHUNK]:
                hashed.update(stream.read(min(_CHUNK, part.stop - start)))
    return path.stat().st_size == file.size and hashed.hexdigest() == file.sha256


def _wrong_hash(what: str, base: Base) -> ModelError:
    return ModelError(
        tr(
            f"{what} does not have the expected hash, so it was not used. Get it again from huggingface.co/{base.repo}.",
            f"{what} 的哈希值不符，未予使用。请从 huggingface.co/{base.repo} 重新获取。",
        )
    )
