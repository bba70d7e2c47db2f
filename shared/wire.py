"""What the server tells its clients beyond plain MCP, so that they need to know no pack."""

import secrets
from collections.abc import Collection, Mapping
from enum import StrEnum
from typing import Annotated, Any, Final, Literal, get_args
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field

from shared.models import FileModel, WireModel
from shared.text.words import fold

SCHEMA_VERSION = "1.0"
HINTS_KEY = "guarita/hints"
TOOLS_DIGEST_KEY = "guarita/toolsDigest"
"""In the `_meta` of a tool list and of `whoami`'s result. Equal digests mean equal lists."""
SPREADSHEET_KEY: Final = "guarita/spreadsheet"
"""In the `_meta` of a worker's call: a dataset's rows are for a file, and have a file's limits.

Its result comes as JSON text, with no structured content.
"""
WHOAMI = "whoami"
OWN_FIELDS = "ownFields"
"""In a result: the tool's own fields whose names the envelope is using."""
ENVELOPE_ONLY = frozenset({"schemaVersion", "toolName", "traceId", "outcome", "next", OWN_FIELDS})
"""At the top level of a result, these names are never a tool's own."""
MARKDOWN: Final = "markdown"

IDENTITY_ARGUMENTS = ("tenantId", "userId", "channel", "traceId")
BRANCH_ARGUMENT = "branchId"
ALL_BRANCHES = "*"
"""As `branchId`: every branch that is open to the caller."""
PERIOD_ARGUMENTS = ("targetDate", "initialDate", "finalDate")
CORRELATION_ID = "correlationId"
IDEMPOTENCY_KEY = "idempotencyKey"
CONFIRMATION_ID = "confirmationId"
ACCEPTANCE = "acceptance"
ANOTHER = "another"
ALREADY_DONE = "alreadyDone"
"""In a result: whether it is about a write that the customer had asked for before."""

Restrictions = Mapping[str, tuple[str, ...]]
"""The keys that a person may see of each dimension named. An empty list matches nothing."""

Grain = Literal["dia", "semana", "mes", "trimestre", "ano"]
GRAINS: tuple[Grain, ...] = get_args(Grain)
BY_BRANCH = "filial"
"""A dataset that has branches can be grouped and filtered by this."""
BY_CHANGE = "variacao"
"""As a dataset's `orderBy`: the first measure's difference between the two periods."""
Aggregate = Literal["sum", "count", "countDistinct", "min", "max", "mean", "ratio"]
DefaultPeriod = Literal["today", "week", "month", "year", "all"]

Form = Literal["text", "chart", "spreadsheet"]
"""How a result is shown to a person."""

Outcome = Literal["ok", "not_found", "needs_input", "needs_confirmation", "step_required"]


class ErrorCode(StrEnum):
    UNAUTHENTICATED = "UNAUTHENTICATED"
    ACCESS_DENIED = "ACCESS_DENIED"
    RATE_LIMITED = "RATE_LIMITED"
    NOT_FOUND = "NOT_FOUND"
    UNKNOWN_TOOL = "UNKNOWN_TOOL"
    INVALID_ARGUMENTS = "INVALID_ARGUMENTS"
    INVALID_PERIOD = "INVALID_PERIOD"
    TENANT_NOT_ALLOWED = "TENANT_NOT_ALLOWED"
    USER_NOT_ALLOWED = "USER_NOT_ALLOWED"
    BRANCH_NOT_ALLOWED = "BRANCH_NOT_ALLOWED"
    NO_BRANCHES = "NO_BRANCHES"
    STEP_REQUIRED = "STEP_REQUIRED"
    FOREIGN_ID = "FOREIGN_ID"
    CHANNEL_CHANGED = "CHANNEL_CHANGED"
    CUSTOMER_CHANGED = "CUSTOMER_CHANGED"
    ALREADY_DONE = "ALREADY_DONE"
    IDEMPOTENCY_CONFLICT = "IDEMPOTENCY_CONFLICT"
    LOCKED = "LOCKED"
    TOO_MANY_SUBSCRIPTIONS = "TOO_MANY_SUBSCRIPTIONS"
    TOO_FREQUENT = "TOO_FREQUENT"
    NO_WHATSAPP = "NO_WHATSAPP"
    SOURCE_NOT_CONFIGURED = "SOURCE_NOT_CONFIGURED"
    SOURCE_UNAVAILABLE = "SOURCE_UNAVAILABLE"
    SOURCE_TIMEOUT = "SOURCE_TIMEOUT"
    SOURCE_FAILED = "SOURCE_FAILED"
    SOURCE_REFUSED = "SOURCE_REFUSED"
    AGENT_OFFLINE = "AGENT_OFFLINE"
    AGENT_BUSY = "AGENT_BUSY"
    OPERATION_UNKNOWN = "OPERATION_UNKNOWN"
    RESTRICTION_NOT_APPLIED = "RESTRICTION_NOT_APPLIED"
    DEFINITION_MISMATCH = "DEFINITION_MISMATCH"
    UNAVAILABLE = "UNAVAILABLE"
    INTERNAL = "INTERNAL"


class CallError(Exception):
    """A refused or failed call. Callers see the message, so it says what to try next."""

    def __init__(
        self, code: ErrorCode, message: str, details: Mapping[str, Any] | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.details = details or {}

    def to_wire(self) -> dict[str, Any]:
        return {"code": self.code.value, "message": self.message, **self.details}


class Branch(FileModel):
    code: str = Field(max_length=64)
    description: str | None = Field(default=None, max_length=200)

    @property
    def label(self) -> str:
        return f"{self.code} · {self.description}" if self.description else self.code


class Choice(WireModel):
    value: str
    label: str

    @classmethod
    def of_branch(cls, branch: Branch) -> "Choice":
        return cls(value=branch.code, label=branch.label)


class Next(WireModel):
    """Ask the user `prompt`, then call `tool` with the answer as `argument`.

    With no `argument` there is nothing to ask. `arguments` are the ones already known.
    """

    tool: str
    argument: str | None = None
    prompt: str | None = None
    choices: tuple[Choice, ...] = ()
    arguments: dict[str, Any] | None = None
    field: str | None = None
    replaces: str | None = None
    """For a dataset's filters: the answer takes the place of this value of `field`."""

    def to_wire(self) -> dict[str, Any]:
        # Every tool's output schema requires these two, so they stay when they are null.
        return {"argument": None, "prompt": None} | super().to_wire()


class ArgumentHint(FileModel):
    """How to find an argument in a message, and what to ask when it is not there."""

    take: Literal["code", "text", "number"]
    prompt: str | None = None


Words = tuple[Annotated[str, Field(min_length=1), AfterValidator(fold)], ...]


class Vocabulary(WireModel):
    """Words of a tool's subject, which the assistant has to know and which ask for no tool."""

    fillers: Words = ()
    """They change nothing about what is asked."""
    covers: Words = ()
    """The tool's answer tells of them, so they may come with a request for it, and for no other."""
    with_value: Words = ()
    """With a name or a code for its argument, they ask for the tool."""
    after_name: Words = ()
    """They may follow the name of a thing without being part of it."""
    not_typos: Words = ()
    """Real words that are one letter away from a keyword."""
    counted: Words = ()
    """A number before a word that starts so is a quantity, even if it looks like a year."""
    numbered: Words = ()
    """A number after one of these is a code."""
    options: Words = ()
    """What a journey's options are called."""
    option_units: Words = ()
    """A number before one of these picks an option, and is no amount."""
    beside_amount: Words = ()
    other_amounts: Words = ()
    """An amount beside one of these is not the one that a journey asks for."""
    beside_yes: Words = ()
    beside_cancel: Words = ()

    @classmethod
    def joined(cls, vocabularies: Collection["Vocabulary"]) -> "Vocabulary":
        lists = {}
        for name in cls.model_fields:
            words = {word for vocabulary in vocabularies for word in getattr(vocabulary, name)}
            lists[name] = sorted(words)
        return cls.model_validate(lists)


class WrittenVocabulary(Vocabulary, FileModel):
    """As a file gives it, where an unknown key is a mistake."""


class AlertHint(FileModel):
    """Words by which an alert names a field, or, with `values`, its coming to one of them."""

    field: str
    values: tuple[str, ...] = ()
    words: Words = Field(min_length=1)


class ChatHints(FileModel):
    """How a tool is asked for, and its result shown, without a model."""

    keywords: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    example: str | None = None
    summary: str | None = None
    arguments: dict[str, ArgumentHint] = Field(default_factory=dict)
    reply: str | None = None
    row: tuple[str, ...] = ()
    words: dict[str, str] = Field(default_factory=dict)
    not_found: str | None = None
    vocabulary: WrittenVocabulary | None = Field(default=None, exclude=True)
    """It travels in `ToolHints`, because a bridge of 0.1.0 refuses an unknown key here."""
    alerts: tuple[AlertHint, ...] = Field(default=(), exclude=True)
    """These too."""


class RepeatWords(WireModel):
    """How a sender speaks of a write that a customer has only once, unless they ask for another."""

    another: Words = ()
    """Phrases that ask for one more."""
    again: Words = ()
    """Words that ask to be shown the one that exists."""


class MemberHints(WireModel):
    name: str
    title: str
    words: tuple[str, ...] = ()


class MeasureHints(MemberHints):
    unit: str | None = None
    aggregate: Aggregate
    balance: bool = False
    ratio: tuple[str, str] | None = None
    same_unit_by: str | None = None
    """The dimension within which its quantities add up, such as the product."""


class DimensionHints(MemberHints):
    records: bool = False
    """Grouping by it lists records, such as orders, with their columns."""
    ordered: bool = False
    """Its values have an order of their own, as hours do."""
    dated_by: str | None = None
    """The column that says which of its records is the latest."""


class DatasetHints(WireModel):
    """The members that this caller may see, in the file's order."""

    measures: tuple[MeasureHints, ...]
    dimensions: tuple[DimensionHints, ...] = ()
    segments: tuple[MemberHints, ...] = ()
    default_period: DefaultPeriod = "today"


class ToolHints(WireModel):
    """Travels in each tool's `_meta`, under `HINTS_KEY`."""

    chat: ChatHints = ChatHints()
    vocabulary: Vocabulary | None = None
    """The tool's own together with its pack's."""
    alerts: tuple[AlertHint, ...] = ()
    identity_arguments: tuple[str, ...] = ()
    branch_argument: str | None = None
    period_arguments: tuple[str, str] | None = None
    phone_argument: str | None = None
    cpf_argument: str | None = None
    journey: str | None = None
    starts_journey: bool = False
    repeat_words: RepeatWords | None = None
    dataset: DatasetHints | None = None
    only_totals: bool | None = None
    """Set for a report that never has rows."""


class Identity(WireModel):
    """The result of `whoami`. The tenant's fields are set when the caller has exactly one."""

    kind: Literal["person", "guest", "integrator"]
    credential_id: str
    name: str | None = None
    tenant_ids: tuple[str, ...]
    scopes: tuple[str, ...]
    max_info_level: int | None = None
    tenant_id: str | None = None
    tenant_name: str | None = None
    timezone: str | None = None
    branches: tuple[Branch, ...] = ()
    only: dict[str, tuple[str, ...]] | None = None
    takes_cpf: bool = False
    """Whether any tool of the tenant does, even one that this caller may not use."""

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone or "UTC")

    def branch_label(self, code: str) -> str:
        return next((branch.label for branch in self.branches if branch.code == code), code)


def new_trace_id() -> str:
    return secrets.token_hex(16)
