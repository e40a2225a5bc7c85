"""Choosing and fetching models, and what may be sent to them."""

from __future__ import annotations

from memory_garden.garden.base import GardenBase
from memory_garden.records import Check, Consent, ModelStatus, Provider, Purpose, Sent
from memory_garden.support.arguments import check_choice
from memory_garden.support.language import speaks_its_language


@speaks_its_language
class ModelMethods(GardenBase):
    def consents(self) -> list[Consent]:
        return self._services.store.outbound.consents()

    def describe_consent(self, purpose: Purpose) -> str:
        """What `grant_consent` would allow: the host, the passages and the tokens."""
        check_choice(purpose, Purpose)
        return self._services.gate.describe(purpose)

    def grant_consent(self, purpose: Purpose) -> None:
        check_choice(purpose, Purpose)
        self._services.gate.grant(purpose)

    def withdraw_consent(self, purpose: Purpose | None = None) -> None:
        self._services.store.outbound.withdraw(purpose)

    def sent(self) -> list[Sent]:
        return self._services.store.outbound.sent()

    def providers(self) -> list[Provider]:
        from memory_garden.models.providers import PROVIDERS

        return list(PROVIDERS)

    def connect(self, provider: str, model: str | None = None, key: str | None = None) -> None:
        """Save a provider, or an endpoint's address, in place of the last one and its models. Nothing is contacted."""
        from memory_garden.upkeep.connection import settings_for

        self.configure(settings_for(self.settings, provider, model, key))

    def endpoint_models(self) -> list[str]:
        """Ask the endpoint which models it offers."""
        from memory_garden.upkeep.connection import offered_models

        return offered_models(self.settings, self._services.gate)

    def test_endpoint(self) -> Check:
        """Send the chat model a greeting, with none of the user's text. A failed check names the cause."""
        from memory_garden.upkeep.connection import try_endpoint

        return try_endpoint(self.settings, self._services.gate, "test")

    def models(self, *, download: bool = False) -> ModelStatus:
        from memory_garden.models.libraries import why_unavailable

        models, folder = self._services.engines.models, self._services.engines.models_folder
        if download:
            models.fetch()
        return ModelStatus(models.ready(), models.download_megabytes, str(folder), why_unavailable())
