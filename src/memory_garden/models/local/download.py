"""Get the base model's files from the hub, a mirror or a folder, and check each against its hash."""

import hashlib
import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

from memory_garden.errors import ModelError
from memory_garden.models.local.catalogue import BASE_NAME, BASE_REPO, BASE_REVISION, BaseFile
from memory_garden.support.language import tr

_PATIENCE_SECONDS = 15


def is_folder(source: str | None) -> bool:
    return bool(source) and not str(source).lower().startswith(("http://", "https://"))


def from_folder(file: BaseFile, folder: Path) -> Path:
    places = [folder / BASE_REPO / file.name, folder / BASE_NAME / file.name]
    path = next((place for place in places if place.is_file()), None)
    if not path:
        raise ModelError(
            tr(
                f"{places[0]} is missing. Put it there from huggingface.co/{BASE_REPO}, or unset MG_MODELS_SOURCE.",
                f"缺少 {places[0]}。请从 huggingface.co/{BASE_REPO} 下载后放到该处，或取消 MG_MODELS_SOURCE。",
            )
        )
    if not _is_genuine(path, file):
        raise _wrong_hash(str(path))
    return path


def from_hub(file: BaseFile, downloads: Path, mirror: str | None, on_bytes: Callable[[int], None]) -> Path:
    path = downloads / BASE_REPO / file.name
    if path.is_file() and _is_genuine(path, file):
        return path
    path.unlink(missing_ok=True)
    _download(file, path.parent, mirror.rstrip("/") if mirror else None, on_bytes)
    if not _is_genuine(path, file):
        path.unlink()
        raise _wrong_hash(f"{BASE_REPO}/{file.name}")
    return path


def _download(file: BaseFile, folder: Path, mirror: str | None, on_bytes: Callable[[int], None]) -> None:
    import httpx2
    import huggingface_hub as hub
    from huggingface_hub.utils.tqdm import tqdm

    class Progress(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": False, "file": io.StringIO()})  # type: ignore[no-untyped-call]

        def display(self, *_: Any, **__: Any) -> None:
            on_bytes(min(int(self.n), file.size))

    try:
        # The download itself retries for a long time, so first see whether anyone answers.
        url = hub.hf_hub_url(BASE_REPO, file.name, revision=BASE_REVISION, endpoint=mirror)
        hub.get_hf_file_metadata(url, token=False, timeout=_PATIENCE_SECONDS, endpoint=mirror)
        hub.hf_hub_download(
            BASE_REPO,
            file.name,
            revision=BASE_REVISION,
            local_dir=folder,
            endpoint=mirror,
            token=False,
            force_download=True,
            tqdm_class=Progress,
        )
    except (OSError, ValueError, httpx2.HTTPError) as error:
        where = mirror or hub.constants.ENDPOINT
        cause = str(error).strip().partition("\n")[0][:120] or type(error).__name__
        raise ModelError(
            tr(
                f"Cannot download {BASE_REPO} from {where} ({cause}). "
                "Check the network, or set MG_MODELS_SOURCE to a mirror or a folder.",
                f"无法从 {where} 下载 {BASE_REPO}（{cause}）。请检查网络，或把 MG_MODELS_SOURCE 设为镜像地址或文件夹。",
            )
        ) from None


def _is_genuine(path: Path, file: BaseFile) -> bool:
    with path.open("rb") as stream:
        return path.stat().st_size == file.size and hashlib.file_digest(stream, "sha256").hexdigest() == file.sha256


def _wrong_hash(what: str) -> ModelError:
    return ModelError(
        tr(
            f"{what} does not have the expected hash, so it was not used. Get it again from huggingface.co/{BASE_REPO}.",
            f"{what} 的哈希值不符，未予使用。请从 huggingface.co/{BASE_REPO} 重新获取。",
        )
    )
