"""The definition of an HTTP tool: its request, its safeguards and its step in a journey."""

from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Literal, Self

import jsonschema_rs
from pydantic import Field, JsonValue, PositiveInt, StringConstraints, model_validator

from shared.definitions.tool import DeclaredDefinition, ToolDefinition, refuse_unknown
from shared.fields import Slug
from shared.models import FileModel
from shared.text.templates import MISSING, lone_slots, slots
from shared.wire import (
    ACCEPTANCE,
    BRANCH_ARGUMENT,
    CONFIRMATION_ID,
    CORRELATION_ID,
    IDEMPOTENCY_KEY,
    RepeatWords,
)

JourneyChannel = Literal["app", "web", "whatsapp", "agencia"]

CUSTOMER = "customerRef"
"""The fact that a journey can learn but never change."""
PHONE = "phone"
"""The fact by which wrong CPFs are counted."""
TRUNCATED = "truncated"
"""In the result of a tool that follows pages: whether any were left out."""


# What a template can name, besides the arguments.
JOURNEY = "journey"
PICKED = "picked"
CONSENT = "consent"
RESPONSE = "response"
ONLY = "only"
_SLOT_ROOTS = (JOURNEY, PICKED, CONSENT, RESPONSE)

_ADDED_ARGUMENTS = ("tenantId", CORRELATION_ID, IDEMPOTENCY_KEY, CONFIRMATION_ID, ACCEPTANCE)

_InResponse = Annotated[str, StringConstraints(pattern=r"^\{response(\.\w+)*\}$")]


class Paging(FileModel):
    by: Literal["page", "offset", "cursor", "link"]
    """The request has the slot of this name, unless it is `link`."""
    items: _InResponse = "{response}"
    first: int | None = Field(default=None, ge=0)
    next: _InResponse | None = None
    """The next cursor or link. By default a link is that of the `Link` header."""
    more: _InResponse | None = None
    total: _InResponse | None = None
    max_pages: PositiveInt | None = None

    @property
    def start(self) -> object:
        usual = {"page": 1, "offset": 0}.get(self.by, MISSING)
        return usual if self.first is None else self.first

    @property
    def items_path(self) -> str:
        """Within the response."""
        return self.items.strip("{}").partition(".")[2]

    @model_validator(mode="after")
    def _check_keys_of_its_way(self) -> Self:
        is_numbered = self.by in ("page", "offset")
        if self.by == "cursor" and not self.next:
            raise ValueError("paging by cursor needs `next`, where the response has the cursor")
        if self.next and is_numbered:
            raise ValueError("`next` is for paging by cursor or link")
        if self.first is not None and not is_numbered:
            raise ValueError("`first` is for paging by page or offset")
        return self


class HttpRequest(FileModel):
    source: Slug | None = None
    """Defaults to the pack's."""
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"] = "GET"
    path: Annotated[str, StringConstraints(pattern=r"^/[^?#\s]*$")]
    query: dict[str, JsonValue] = Field(default_factory=dict)
    body: JsonValue = None
    result: dict[str, JsonValue] = Field(default_factory=dict)
    """For the output fields that do not stand in the response under their own names."""
    not_found_on: tuple[int, ...] = ()
    paging: Paging | None = None

    @property
    def slots_sent(self) -> list[str]:
        return list(slots([self.path, self.query, self.body]))


class Idempotency(FileModel):
    by: tuple[str, ...] = ()
    """The arguments that make two calls the same one, for anyone in the tenant."""
    hours: PositiveInt = 24


class Options(FileModel):
    """The answer picks one item of a list that the journey has kept."""

    among: str
    label: str
    line: str


class Ask(FileModel):
    argument: str
    prompt: str
    last_digits_prompt: str | None = None
    options: Options | None = None


class OncePerCustomer(RepeatWords, FileModel):
    """A customer who has this write already is shown it, unless they ask for another."""

    needs: Annotated[tuple[str, ...], Field(min_length=1)]
    """The facts that prove who the customer is. Until then, nothing earlier is told."""
    notice: str
    """What they are told of the earlier write. It is filled as `confirm` is, when that is made."""


class Step(FileModel):
    """A tool's place in a journey. A journey's state is the facts that its steps have kept."""

    name: Slug
    step: PositiveInt
    gives: str
    """The fact that shows this step to be done."""
    due_on: tuple[JourneyChannel, ...] = ()
    """The channels on which the journey leads through it; empty is all."""

    needs: tuple[str, ...] = ()
    needs_on: dict[JourneyChannel, tuple[str, ...]] = Field(default_factory=dict)
    carries: tuple[str, ...] = ()
    """Arguments that must equal the fact of the same name."""
    ask: Ask | None = None

    when: dict[str, JsonValue] = Field(default_factory=dict)
    """What the result must say for the step to have succeeded."""
    keeps: dict[str, JsonValue] = Field(default_factory=dict)
    forgets: tuple[str, ...] = ()
    token_minutes: PositiveInt | None = None
    """Makes `gives` a signed token that lasts so long."""
    otherwise: str | None = None
    """What the user is told when the step did not succeed."""
    once_per_customer: OncePerCustomer | Literal[False] | None = None
    """Unset, it is that of the built-in tool which the file replaces."""

    if_early: dict[str, JsonValue] | None = None
    """The result while `needs` are not met, in place of `step_required`."""
    if_invalid: dict[str, JsonValue] | None = None
    """The result for a CPF whose check digits are wrong."""


class HttpDefinition(DeclaredDefinition):
    KEY = "http"

    http: HttpRequest
    journey: Step | None = None
    idempotency: Idempotency = Idempotency()
    confirm: str | None = None
    """The terms that the user must accept first."""
    phone_argument: str | None = None

    @cached_property
    def output_validator(self) -> jsonschema_rs.Validator:
        # Masked, so that a complaint never repeats what the API sent.
        return jsonschema_rs.validator_for(self.output_schema, mask="the value")

    @property
    def once_per_customer(self) -> OncePerCustomer | None:
        return (self.journey.once_per_customer or None) if self.journey else None

    @cached_property
    def restriction_names(self) -> list[str]:
        """Those of its `{only.NAME}` slots."""
        return list(dict.fromkeys(path.partition(".")[2] for path in self._lone_restrictions()))

    def applies(self, name: str) -> bool:
        return name in self.restriction_names

    def replacing(self, built_in: ToolDefinition) -> Self:
        """A copy that an earlier release made must not lose a safeguard for not naming it."""
        step = self.journey
        limit = built_in.once_per_customer if isinstance(built_in, HttpDefinition) else None
        if not (limit and step and self.writes) or step.once_per_customer is not None:
            return self
        step = step.model_copy(update={"once_per_customer": limit})
        return self.model_copy(update={"journey": step})

    def is_reserved(self, argument: str) -> bool:
        return argument in _ADDED_ARGUMENTS or argument in _SLOT_ROOTS

    def check_kind(self) -> None:
        request = self.http
        # Whether it is repeated, and who may call it, both turn on this.
        if request.method != "GET" and "read_only_hint" not in self.annotations.model_fields_set:
            raise ValueError(f"annotations: a {request.method} must say `readOnlyHint`")
        if self.confirm and not self.writes:
            raise ValueError("confirm: only a tool with `readOnlyHint: false` can have it")
        known = [*self.arguments, *_SLOT_ROOTS, ONLY, IDEMPOTENCY_KEY]
        if self.is_per_branch:
            known.append(BRANCH_ARGUMENT)
        if request.paging:
            self._check_paging(request.paging)
            known.append(request.paging.by)
        refuse_unknown("http", map(_root, self._slots()), known)
        self._check_restrictions()
        refuse_unknown("http.result", request.result, self.outputs)
        refuse_unknown("idempotency.by", self.idempotency.by, self.arguments)
        if self.phone_argument:
            refuse_unknown("phoneArgument", [self.phone_argument], self.required_arguments)
        if self.journey:
            self._check_step(self.journey)
        super().check_kind()

    def ignored_keys(self) -> list[str]:
        of_writes = [] if self.writes else self._written("idempotency")
        return super().ignored_keys() + of_writes

    def warnings(self) -> list[str]:
        warnings = super().warnings()
        if self.is_per_branch and BRANCH_ARGUMENT not in map(_root, self.http.slots_sent):
            warnings.append(
                "http: the tool is per branch but its request has no {branchId}, "
                "so every branch gets the same answer"
            )
        return warnings

    def _slots(self) -> list[str]:
        request = self.http
        templates = [request.path, request.query, request.body, request.result, self.confirm]
        if self.journey:
            templates.append(self.journey.keeps)
        if self.once_per_customer:
            templates.append(self.once_per_customer.notice)
        return list(slots(templates))

    def _restriction_slots(self, paths: Iterable[str]) -> list[str]:
        # A file of 0.1.0 may have an argument of that name.
        if ONLY in self.arguments:
            return []
        return [path for path in paths if _root(path) == ONLY]

    def _lone_restrictions(self) -> list[str]:
        return self._restriction_slots(lone_slots([self.http.query, self.http.body]))

    def _check_restrictions(self) -> None:
        """Among other text, the slot would be left out whenever a slot beside it has no value."""
        whole = self._lone_restrictions()
        is_misplaced = len(whole) != len(self._restriction_slots(self._slots()))
        if is_misplaced or any(path.count(".") != 1 for path in whole):
            raise ValueError(
                "http: a restriction is the whole of a value in `query` or `body`, as in "
                'vendedor: "{only.vendedor}"'
            )
        if whole and self.journey and self.writes:
            raise ValueError(
                "journey: a step that writes cannot apply a restriction, because a customer's "
                "earlier write is shown to whoever asks for it again"
            )

    def _check_paging(self, paging: Paging) -> None:
        request = self.http
        if self.writes or self.journey:
            raise ValueError("http.paging: only a tool that reads, outside a journey, can have it")
        if paging.by == "link" and request.method != "GET":
            raise ValueError("http.paging: only a GET can follow a link")
        if paging.by != "link" and paging.by not in request.slots_sent:
            raise ValueError(f'http.paging: the request must send "{{{paging.by}}}"')
        if paging.by == "link" and self.restriction_names:
            raise ValueError("http.paging: a link may drop the restriction; page in another way")
        if paging.by in self.arguments:
            raise ValueError(f"inputSchema: paging fills in {paging.by!r}; leave it out")
        if TRUNCATED in self.outputs:
            raise ValueError(f"outputSchema: paging fills in {TRUNCATED!r}; leave it out")

    def _check_step(self, step: Step) -> None:
        refuse_unknown("journey.carries", step.carries, self.required_arguments)
        if step.ask:
            refuse_unknown("journey.ask", [step.ask.argument], self.required_arguments)
        if step.once_per_customer and not (self.writes and CUSTOMER in step.carries):
            raise ValueError(f"journey.oncePerCustomer: the step must write and carry {CUSTOMER}")
        refuse_unknown("journey.when", step.when, self.outputs)
        if not step.token_minutes:
            refuse_unknown("journey.gives", [step.gives], step.keeps)


def _root(path: str) -> str:
    return path.partition(".")[0]
