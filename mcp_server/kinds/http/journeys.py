"""A journey's rules, as decisions on its state. Nothing here reads or writes a store."""

import hmac
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mcp_server.kinds.http.api.connection import failed
from shared.definitions.http import CUSTOMER, JOURNEY, PHONE, Ask, Channel, Step
from shared.definitions.tool import ToolDefinition
from shared.models import WireModel
from shared.text.templates import MISSING, fill
from shared.wire import CORRELATION_ID, CallError, Choice, ErrorCode, Next


class State(WireModel):
    name: str
    correlation_id: str
    nonce: str
    """Tells this journey from an expired one, or another caller's, with the same id."""
    channel: Channel
    facts: dict[str, Any] = {}  # noqa: RUF012 - pydantic copies it
    writes: dict[str, str] = {}  # noqa: RUF012
    """For each writing tool that has begun, the one key under which it may run."""


@dataclass(frozen=True)
class Journey:
    state: State
    steps: Sequence[tuple[ToolDefinition, Step]]
    """In order."""
    sign: Callable[[str], bytes]
    now: float
    has_sender: bool
    """The bridge calls, and so nobody is asked for a phone."""
    last_digits: int | None

    @property
    def facts(self) -> dict[str, Any]:
        tokens = self._token_names
        kept = {k: v for k, v in self.state.facts.items() if k not in tokens or self._is_live(k, v)}
        return {**kept, "channel": self.state.channel}

    def is_early(self, step: Step) -> bool:
        needs = (*step.needs, *step.needs_on.get(self.state.channel, ()))
        return not set(needs) <= self.facts.keys()

    def next(self) -> dict[str, Any] | None:
        """What to ask for the first step that is not done. `None` at the end."""
        facts = self.facts
        for definition, step in self.steps:
            if step.gives not in facts and self.state.channel in (
                step.due_on or [self.state.channel]
            ):
                carried = {name: facts[name] for name in step.carries if name in facts}
                arguments = {**carried, CORRELATION_ID: self.state.correlation_id}
                asked = Next(tool=definition.name, arguments=arguments)
                if step.ask and not (self.has_sender and definition.phone_argument):
                    asked = asked.model_copy(update=self._question(step.ask))
                return asked.model_dump(mode="json")
        return None

    def refuse(self, code: ErrorCode, reason: str) -> CallError:
        due = self.next()
        hint = f"The step that is due is {due['tool']}." if due else "The journey is complete."
        return CallError(code, f"{reason} {hint}", {"next": due} if due else {})

    def check_channel(self, stated: object) -> None:
        if stated not in (None, self.state.channel):
            reason = f"This journey's channel is {self.state.channel}, and cannot change."
            raise self.refuse(ErrorCode.CHANNEL_CHANGED, reason)

    def check_customer(self, named: object) -> None:
        if named is not None and self.state.facts.get(CUSTOMER, named) != named:
            reason = "This journey is another customer's; start a new one for this customer."
            raise self.refuse(ErrorCode.CUSTOMER_CHANGED, reason)

    def check_ids(self, step: Step, arguments: Mapping[str, Any]) -> Any:
        """Refuses an id that this journey did not give out. Returns the item that was picked."""
        facts, picked = self.facts, None
        foreign = [
            name
            for name in step.carries
            if name != CUSTOMER
            and not (
                self._is_live(name, arguments[name])
                if name in self._token_names
                else facts.get(name) == arguments[name]
            )
        ]
        if step.ask and step.ask.options:
            name, items = step.ask.argument, facts.get(step.ask.options.among, [])
            picked = next((item for item in items if item.get(name) == arguments[name]), None)
            foreign += [name] * (picked is None)
        if foreign:
            reason = f"This {foreign[0]} is not this journey's, or has expired."
            raise self.refuse(ErrorCode.FOREIGN_ID, reason)
        return picked

    def check_write(self, tool: str, key: str | None) -> None:
        if self.state.writes.get(tool, key) != key:
            reason = f"A journey runs {tool} once. Only the first call can be repeated, unchanged."
            raise self.refuse(ErrorCode.ALREADY_DONE, reason)

    def token(self, step: Step) -> dict[str, str]:
        if not step.token_minutes:
            return {}
        return {step.gives: self._signed(step.gives, int(self.now) + 60 * step.token_minutes)}

    def with_write(self, tool: str, key: str | None) -> "Journey":
        writes = {name: k for name, k in (self.state.writes | {tool: key}).items() if k}
        return replace(self, state=self.state.model_copy(update={"writes": writes}))

    def after(self, step: Step, kept: Mapping[str, Any]) -> "Journey":
        self.check_customer(kept.get(CUSTOMER))
        facts = {k: v for k, v in self.state.facts.items() if k not in step.forgets} | dict(kept)
        # What a write was based on stays as it was, so that repeating it asks for the same thing.
        if any(d.name in self.state.writes and s.step > step.step for d, s in self.steps):
            facts = self.state.facts | {k: v for k, v in kept.items() if k in self._token_names}
        return replace(self, state=self.state.model_copy(update={"facts": facts}))

    @property
    def _token_names(self) -> set[str]:
        return {step.gives for _, step in self.steps if step.token_minutes}

    def _signed(self, name: str, expires: int) -> str:
        bound = [name, expires, self.state.nonce, self.state.facts.get(CUSTOMER)]
        return f"{expires:x}.{self.sign(repr(bound)).hex()}"

    def _is_live(self, name: str, token: str) -> bool:
        try:
            expires = int(token.partition(".")[0], 16)
        except ValueError:
            return False
        return expires > self.now and hmac.compare_digest(
            token.encode(), self._signed(name, expires).encode()
        )

    def _question(self, ask: Ask) -> dict[str, Any]:
        facts, prompt, choices = self.facts, ask.prompt, []
        if ask.last_digits_prompt and self.last_digits and PHONE in facts:
            prompt = ask.last_digits_prompt
        lines = [fill_text(prompt, {JOURNEY: facts, "count": self.last_digits})]
        for number, item in enumerate(facts.get(ask.options.among, ()) if ask.options else (), 1):
            assert ask.options  # noqa: S101 - there are no items otherwise
            label = fill_text(ask.options.label, item)
            choices.append(Choice(value=str(item[ask.argument]), label=label))
            lines.append(f"*{number}.* {fill_text(ask.options.line, item)}")
        return {"argument": ask.argument, "prompt": "\n\n".join(lines), "choices": tuple(choices)}


def fill_text(template: str, values: Mapping[str, Any]) -> str:
    """Terms with a hole in them are never shown."""
    if (text := fill(template, values)) is MISSING:
        raise failed("left out a figure that the user must be shown")
    return str(text)
