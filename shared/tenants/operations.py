"""The part of a tenant that says how it is run: handoff, rate, budget and retention."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from shared.fields import Secret
from shared.models import FileModel, check_url

Url = Annotated[str, AfterValidator(check_url)]
Reais = Annotated[float, Field(ge=0, le=10**9)]
Minutes = Annotated[float, Field(gt=0, le=23 * 60)]
"""Under a day, so that Meta still takes the message which ends the wait."""


class Handoff(FileModel):
    attendants: bool = False
    contact: str | None = Field(default=None, max_length=500)
    timeout_minutes: Minutes = 15
    idle_minutes: Minutes = 120
    webhook_url: Url | None = None
    webhook_secret: Secret | None = None

    @model_validator(mode="after")
    def _check_signed(self) -> Self:
        if self.webhook_url and not self.webhook_secret:
            raise ValueError("webhookUrl needs a webhookSecret to sign with")
        return self


class Prices(FileModel):
    million_input_tokens: Reais | None = None
    million_output_tokens: Reais | None = None
    transcribed_minute: Reais | None = None
    million_spoken_characters: Reais | None = None
    whatsapp_message: Reais | None = None

    def over(self, defaults: Self) -> Self:
        own = self.model_dump(by_alias=False, exclude_none=True)
        return defaults.model_copy(update=own)


class TenantOperations(FileModel):
    handoff: Handoff = Handoff()
    messages_per_second: float = Field(default=80, ge=1, le=100_000)
    prices: Prices = Prices()
    monthly_budget: Reais | None = None
    retention_days: int = Field(default=180, ge=1, le=36_500)
