"""A journey's rules, as decisions on its state. Nothing here reads or writes a store."""

import hmac
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pydantic import Field

from mcp_server.kinds.http.api.connection import failed
from shared.definitions.http import (
    CUSTOMER,
    JOURNEY,
    PHONE,
    Ask,
    HttpDefinition,
    JourneyChannel,
    Step,
)
from shared.models import WireModel
from shared.text.templates import MISSING, fill
from shared.wire import CORRELATION_ID, CallError, Choice, ErrorCode, Next


class Earlier(WireModel):
    """A write that the customer asked for in another journey."""

    upstream_key: str
    facts: dict[str, Any] | None = None
    """Those that it established. `None` while its outcome is unknown."""
    arguments: dict[str, Any] = Field(default_factory=dict)
    """Those of the call that settles it."""


class State(WireModel):
    name: str
    correlation_id: str
    nonce: str
    """Tells this journey from an expired one, or another caller's, with the same id."""
    channel: JourneyChannel
    facts: dict[str, Any] = Field(default_factory=dict)
    writes: dict[str, str] = Field(default_factory=dict)
    """For each writing tool that has begun, the one key under which it may run."""
    wants_another: bool = False
    known: dict[str, str] = Field(default_factory=dict)
    """By tool, the key of the customer's latest write when they were identified, or ""."""
    earlier: dict[str, Earlier] = Field(default_factory=dict)
    """By tool, the write to which the journey leads in place of a new one."""


class Stage(NamedTuple):
    tool: HttpDefinition
    step: Step


@dataclass(frozen=True, kw_only=True)
class Journey:
    state: State
    stages: Sequence[Stage]
    """In order."""
    sign: Callable[[str], bytes]
    now: float
    has_sender: bool
    """The bridge calls, and so nobody is asked for a phone."""
    last_digits: int | None

    @property
    def facts(self) -> dict[str, Any]:
        """With those of earlier writes, and without the tokens that have expired."""
        facts = dict(self.state.facts)
        for earlier in self._standing.values():
            facts |= earlier.facts or {}
        for name in self._token_names & facts.keys():
            if not self._is_live(name, facts[name]):
                del facts[name]
        return {**facts, "channel": self.state.channel}

    def is_early(self, step: Step) -> bool:
        needs = {*step.needs, *step.needs_on.get(self.state.channel, ())}
        is_proved = self._proof_for(step) <= self.state.facts.keys()
        return not (is_proved and needs <= self.facts.keys())

    def next(self) -> Next | None:
        """What to ask for the first step that is not done. `None` at the end."""
        facts = self.facts
        stages = self.stages
        for index, stage in enumerate(self.stages):
            earlier = self._standing.get(stage.tool.name)
            if earlier and earlier.facts is None:
                arguments = {**earlier.arguments, CORRELATION_ID: self.state.correlation_id}
                return Next(tool=stage.tool.name, arguments=arguments)
            if earlier:
                stages = self.stages[index + 1 :]
        for stage in stages:
            step = stage.step
            is_on_this_channel = not step.due_on or self.state.channel in step.due_on
            if is_on_this_channel and step.gives not in facts:
                return self._call_for(stage)
        return None

    def is_identified_for(self, tool: HttpDefinition) -> bool:
        """Whether the customer may be told of what this tool has written for them."""
        limit = tool.once_per_customer
        return limit is not None and {CUSTOMER, *limit.needs} <= self.state.facts.keys()

    def due_for_recall(self) -> HttpDefinition | None:
        """A tool whose earlier writes the customer may now be told of, and has not been."""
        for tool, _ in self.stages:
            is_handled = tool.name in self.state.known or tool.name in self.state.writes
            if not is_handled and self.is_identified_for(tool):
                return tool
        return None

    def wants_beyond(self, tool: str) -> str | None:
        """The key of the write besides which the customer asked for another.

        The request does not cover one that was settled or made since, which may be that other.
        """
        return self.state.known.get(tool) if self.state.wants_another else None

    def refuse(self, code: ErrorCode, reason: str) -> CallError:
        due = self.next()
        if due is None:
            return CallError(code, f"{reason} The journey is complete.")
        message = f"{reason} The step that is due is {due.tool}."
        return CallError(code, message, {"next": due.to_wire()})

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
        for name in step.carries:
            if name != CUSTOMER and not self._gave_out(name, arguments[name]):
                raise self._foreign(name)
        if not (step.ask and step.ask.options):
            return None
        name = step.ask.argument
        for item in self.facts.get(step.ask.options.among, []):
            if item.get(name) == arguments[name]:
                return item
        raise self._foreign(name)

    def check_write(self, tool: str, key: str | None) -> None:
        if self.state.writes.get(tool, key) != key:
            reason = f"A journey runs {tool} once. Only the first call can be repeated, unchanged."
            raise self.refuse(ErrorCode.ALREADY_DONE, reason)

    def token(self, step: Step) -> dict[str, str]:
        if not step.token_minutes:
            return {}
        expires = int(self.now) + 60 * step.token_minutes
        return {step.gives: self._signed(step.gives, expires)}

    def with_write(self, tool: str, key: str) -> "Journey":
        return self.led_to(tool, None)._with(writes=self.state.writes | {tool: key})

    def wanting_another(self) -> "Journey":
        return self._with(wants_another=True)

    def knowing(self, tool: str, upstream_key: str) -> "Journey":
        return self._with(known={tool: upstream_key} | self.state.known)

    def led_to(self, tool: str, earlier: Earlier | None) -> "Journey":
        """What later steps established about one write says nothing about another."""
        others = dict(self.state.earlier)
        before = others.pop(tool, None)
        if before == earlier:
            return self
        place = next(stage.step.step for stage in self.stages if stage.tool.name == tool)
        stale = {name for _, step in self.stages if step.step > place for name in step.keeps}
        stale -= {name for _, step in self.stages if step.step <= place for name in step.keeps}
        facts = {name: fact for name, fact in self.state.facts.items() if name not in stale}
        return self._with(facts=facts, earlier=others | {tool: earlier} if earlier else others)

    def without_write(self, tool: str) -> "Journey":
        writes = {name: key for name, key in self.state.writes.items() if name != tool}
        return self._with(writes=writes)

    def after(self, step: Step, established: Mapping[str, Any]) -> "Journey":
        self.check_customer(established.get(CUSTOMER))
        facts = self.state.facts
        if self._has_written_after(step):
            # What a write was based on stays as it was, so that a repeat asks for the same thing.
            tokens = {name: established[name] for name in self._token_names & established.keys()}
            return self._with(facts=facts | tokens)
        remembered = {name: value for name, value in facts.items() if name not in step.forgets}
        return self._with(facts=remembered | dict(established))

    def _with(self, **changes: object) -> "Journey":
        return replace(self, state=self.state.model_copy(update=changes))

    @property
    def _standing(self) -> dict[str, Earlier]:
        return {
            tool: earlier
            for tool, earlier in self.state.earlier.items()
            if earlier.upstream_key != self.wants_beyond(tool)
        }

    def _proof_for(self, step: Step) -> set[str]:
        """Only what an earlier step gives: an edited copy of the journey may have other facts."""
        if not step.once_per_customer:
            return set()
        given = {before.gives for _, before in self.stages if before.step < step.step}
        return given.intersection(step.once_per_customer.needs)

    def _has_written_after(self, step: Step) -> bool:
        later = (stage for stage in self.stages if stage.step.step > step.step)
        return any(stage.tool.name in self.state.writes for stage in later)

    def _gave_out(self, name: str, value: Any) -> bool:
        if name in self._token_names:
            return self._is_live(name, value)
        return bool(self.facts.get(name) == value)

    def _foreign(self, name: str) -> CallError:
        reason = f"This {name} is not this journey's, or has expired."
        return self.refuse(ErrorCode.FOREIGN_ID, reason)

    @property
    def _token_names(self) -> set[str]:
        return {stage.step.gives for stage in self.stages if stage.step.token_minutes}

    def _signed(self, name: str, expires: int) -> str:
        bound = [name, expires, self.state.nonce, self.state.facts.get(CUSTOMER)]
        return f"{expires:x}.{self.sign(repr(bound)).hex()}"

    def _is_live(self, name: str, token: str) -> bool:
        try:
            expires = int(token.partition(".")[0], 16)
        except ValueError:
            return False
        expected = self._signed(name, expires)
        return expires > self.now and hmac.compare_digest(token.encode(), expected.encode())

    def _call_for(self, stage: Stage) -> Next:
        facts = self.facts
        arguments = {name: facts[name] for name in stage.step.carries if name in facts}
        arguments[CORRELATION_ID] = self.state.correlation_id
        ask = stage.step.ask
        if ask is None or (self.has_sender and stage.tool.phone_argument):
            return Next(tool=stage.tool.name, arguments=arguments)
        lines = [self._prompt(ask)]
        choices = []
        if ask.options:
            for number, item in enumerate(facts.get(ask.options.among, ()), start=1):
                label = fill_text(ask.options.label, item)
                choices.append(Choice(value=str(item[ask.argument]), label=label))
                lines.append(f"*{number}.* {fill_text(ask.options.line, item)}")
        return Next(
            tool=stage.tool.name,
            argument=ask.argument,
            prompt="\n\n".join(lines),
            choices=tuple(choices),
            arguments=arguments,
        )

    def _prompt(self, ask: Ask) -> str:
        facts = self.facts
        template = ask.prompt
        if ask.last_digits_prompt and self.last_digits and PHONE in facts:
            template = ask.last_digits_prompt
        return fill_text(template, {JOURNEY: facts, "count": self.last_digits})


def fill_text(template: str, values: Mapping[str, Any]) -> str:
    """Terms with a hole in them are never shown."""
    text = fill(template, values)
    if text is MISSING:
        raise failed("left out a figure that the user must be shown")
    return str(text)
