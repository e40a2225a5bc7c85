"""The garden's state, the first run, settings and consent."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, get_args
from urllib.parse import urlsplit

from fastapi import APIRouter, Response

from memory_garden.errors import Refused
from memory_garden.records import Purpose
from memory_garden.settings import KEY_FILE, SETTINGS_FILE, Settings
from memory_garden.support import language
from memory_garden.support.language import tr
from memory_garden.upkeep.connection import settings_for
from memory_garden.web import folders
from memory_garden.web.replies import reply
from memory_garden.web.routes import Body, Served
from memory_garden.web.served import demo_only

router = APIRouter()

_SENT_SHOWN = 100


class Changes(Body):
    """The settings that the page may change. None of them names a file. An empty value restores the default."""

    language: str = ""
    assistant_name: str = ""
    owner_names: str = ""
    date_order: str = ""
    private_folders: str = ""
    quoted_folders: str = ""
    excluded_folders: str = ""
    engine: str = ""
    weekly_limit: str = ""
    llm_base_url: str = ""
    llm_model: str = ""
    llm_api_key: str = ""
    llm_remote: str = ""
    llm_thorough: str = ""


class VaultChoice(Body):
    path: str
    accept_loss: bool = False
    download_models: bool = False


class DemoChoice(Body):
    demo: bool


class Consenting(Body):
    purpose: Purpose
    granted: bool


@router.get("/state")
def state(served: Served) -> Response:
    worker = served.worker
    worker.language = language.current()
    busy = worker.busy  # Read first: once it is false, all that follows is final.
    settings, vault = served.garden.settings, served.garden.vault
    return reply(
        {
            "busy": busy,
            "progress": worker.progress,
            "error": worker.error,
            "reader": {"engine": worker.engine, "problem": worker.model_problem},
            "jobs": worker.jobs,
            "rounds": worker.rounds + served.activity.stages,
            "notices": served.activity.notices,
            "vault_name": vault and (vault.name or vault.anchor),
            "demo": settings.public_demo_mode,
            "can_leave_demo": served.can_leave_demo,
            "language": language.current(),
            "assistant_name": settings.assistant_name,
        }
    )


@router.get("/settings")
def settings(served: Served) -> Response:
    garden = served.garden
    shown, origins = garden.settings.shown(), garden.settings.origins
    return reply(
        {
            "values": {name: shown[name] for name in Changes.model_fields},
            "fixed": {name: origin for name, origin in origins.items() if origin not in (SETTINGS_FILE, KEY_FILE)},
            "status": garden.status() if garden.vault else None,
            "skipped": served.worker.skipped,
            "models": garden.models(),
            "providers": garden.providers(),
            "known_vaults": [] if garden.settings.public_demo_mode else folders.known_vaults(),
        }
    )


@router.post("/settings")
def configure(served: Served, body: Changes) -> None:
    changes, current = body.model_dump(exclude_unset=True), served.garden.settings
    _keep_outside_key_at_home(current, changes)
    if address := changes.get("llm_base_url"):
        changes |= settings_for(
            current, address, changes.get("llm_model", current.llm_model), changes.get("llm_api_key")
        )
    served.garden.configure(changes)
    if any(name.startswith(("llm_", "engine")) for name in changes):
        served.worker.model_problem = None
    served.worker.catch_up()


@router.post("/endpoint/models")
def endpoint_models(served: Served) -> Response:
    return reply(served.garden.endpoint_models())


@router.post("/endpoint/test")
def try_endpoint(served: Served) -> Response:
    check = served.garden.test_endpoint()
    served.worker.model_problem = None if check.state == "ok" else check.detail
    if check.state == "ok":
        served.worker.catch_up()
    return reply(check)


@router.post("/vault", status_code=202)
def read_vault(served: Served, body: VaultChoice) -> None:
    if served.garden.settings.public_demo_mode:
        raise demo_only()
    garden, path = served.garden, folders.typed_folder(body.path)

    def read() -> None:
        garden.init(path, vectors=False, accept_loss=body.accept_loss)
        if body.download_models:  # Before any analysis, so that the rules engine does not fill this week's few places.
            download_models(served)

    served.worker.start("vault", read)


@router.get("/folders")
def browse_folders(served: Served, path: str | None = None) -> Response:
    if served.garden.settings.public_demo_mode:
        raise demo_only()
    return reply(folders.listing(folders.typed_folder(path) if path else Path.home()))


@router.post("/sync", status_code=202)
def sync(served: Served) -> None:
    served.worker.catch_up()


@router.post("/models", status_code=202)
def download_models(served: Served) -> None:
    served.worker.start("models", partial(served.garden.models, download=True))


@router.post("/demo")
def show_demo(served: Served, body: DemoChoice) -> None:
    served.show_demo(body.demo)


@router.get("/privacy")
def privacy(served: Served) -> Response:
    garden = served.garden
    host = urlsplit(garden.settings.llm_base_url or "").netloc
    granted = {consent.purpose for consent in garden.consents() if consent.host == host}
    described = {}
    for purpose in get_args(Purpose) if host else ():
        with suppress(Refused):  # Private notes cannot be allowed to a model that is off this machine.
            described[purpose] = garden.describe_consent(purpose)
    remote = "private" not in described
    purposes = [
        {"purpose": name, "needed": remote or name == "private", "granted": name in granted, "description": text}
        for name, text in described.items()
    ]
    return reply({"purposes": purposes})


@router.get("/sent")
def sent(served: Served, everything: bool = False) -> Response:
    newest_first = sorted(served.garden.sent(), key=lambda entry: entry.at, reverse=True)
    return reply({"sent": newest_first[: None if everything else _SENT_SHOWN], "total": len(newest_first)})


@router.post("/consent")
def consent(served: Served, body: Consenting) -> None:
    if body.granted:
        served.garden.grant_consent(body.purpose)
    else:
        served.garden.withdraw_consent(body.purpose)
    served.worker.catch_up()


def _keep_outside_key_at_home(current: Settings, changes: dict[str, Any]) -> None:
    """A saved key is bound to its endpoint. One from anywhere else is not, and would follow a new address."""
    endpoint = changes.get("llm_base_url", "").strip().rstrip("/")
    if not endpoint or endpoint == current.llm_base_url:
        return
    for name in ("llm_api_key", "llm_api_key_file"):
        if (origin := current.origins.get(name, KEY_FILE)) != KEY_FILE:
            raise Refused(
                tr(
                    f"The key set by MG_{name.upper()} ({origin}) would go to this new endpoint. "
                    "Remove that setting and restart, or set MG_LLM_BASE_URL beside it.",
                    f"MG_{name.upper()}（{origin}）设置的密钥会被发往这个新地址。请删除该设置后重启，或在同一处设置 MG_LLM_BASE_URL。",
                )
            )
