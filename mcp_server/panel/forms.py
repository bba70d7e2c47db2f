"""Forms as data: their fields, what was typed in them, its value, and what is wrong with it."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from mcp_server.manage.people import Found
from shared.pages.visits import PageError, Visit

Kind = Literal[
    "text",
    "textarea",
    "number",
    "date",
    "select",
    "checkbox",
    "choices",
    "branches",
    "days",
    "secret",
    "person",
]
Options = Sequence[tuple[str, str]]

DEFAULT = ("", "Padrão da instalação")
REQUIRED = "Preencha este campo."
_INVALID = "Este valor não serve."
_TYPE_AGAIN = "Digite de novo: segredos não voltam para a tela."
_STALE = (
    "Nada foi salvo: depois que você abriu esta página, alguém alterou {labels}. "
    "Os campos em que você não mexeu já mostram o valor novo. Confira e envie de novo."
)
_JUST_CHANGED = "Nada foi salvo: alguém acabou de alterar isto. Envie de novo para ver o que mudou."
_VALUES = TypeAdapter(dict[str, str | bool | list[str]])
_COMPLAINTS = {
    "missing": REQUIRED,
    "string_too_long": "Use até {max_length} caracteres.",
    "string_pattern_mismatch": "Use só letras sem acento, números e hífen, sem espaços.",
    "greater_than": "Use um número maior que {gt:.0f}.",
    "greater_than_equal": "Use um número a partir de {ge:.0f}.",
    "less_than_equal": "Use um número até {le:.0f}.",
    "int_parsing": "Use um número inteiro.",
    "float_parsing": "Use um número, como 1.500,00.",
    "literal_error": "Escolha uma das opções.",
}


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    kind: Kind = "text"
    hint: str = ""
    options: Options = ()
    notes: Mapping[str, str] = field(default_factory=dict)
    """What to say under each option."""
    invalid: str = _INVALID
    """What to say when the field's own validator refuses it."""
    for_tenant_admin: bool = False
    only_for: str | None = None
    """The types of source that use it, between spaces. With another, the page folds it away."""
    sent_to: str | None = None
    """For a secret: the fields with the addresses that it opens, between spaces."""


url_field = partial(Field, invalid="Use um endereço que comece com https:// ou http://.")
secret_field = partial(Field, kind="secret", invalid="Não pode ter espaços nem acentos.")


@dataclass(frozen=True)
class Section:
    title: str
    about: str
    fields: Sequence[Field]


@dataclass
class Form:
    fields: Sequence[Field]
    values: dict[str, Any] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    """By field. The one under "" is about the whole form."""
    stored_secrets: set[str] = field(default_factory=set)
    people: dict[str, Found] = field(default_factory=dict)
    """Whom each field of the kind `person` offers."""
    is_sent: bool = False
    """It was posted to be saved, and not to search."""
    opened: str = field(init=False)
    """The values before any typing. The page sends them back, so that a stale one is known."""

    def __post_init__(self) -> None:
        self.opened = json.dumps(self.values)

    def __getitem__(self, name: str) -> Any:
        return self.values.get(name, "")

    @property
    def status(self) -> int:
        return 422 if self.errors else 200

    def read(self, visit: Visit) -> None:
        self.values = {each.name: _posted(visit, each, self[each.name]) for each in self.fields}
        self.is_sent = "search" not in visit.form
        if "opened" in visit.form:
            self._refuse_if_stale(_read_opened(visit))
        for each in self.fields:
            if not _is_offered(each, self[each.name]):
                self.refuse(each.name, _COMPLAINTS["literal_error"])

    def require_unchanged(self, shown: object, stored: object) -> None:
        """For a writer who holds the lock: `shown` is the record that this form was made from."""
        if stored != shown:
            self.refuse("", _JUST_CHANGED)

    def require(self, *names: str) -> None:
        for name in names:
            if not self[name]:
                self.refuse(name, REQUIRED)

    def refuse(self, name: str, message: str) -> None:
        is_shown = any(each.name == name for each in self.fields)
        self.errors.setdefault(name if is_shown else "", message)

    def blame(self, error: ValidationError, aliases: Mapping[str, str] | None = None) -> None:
        """Put each complaint beside its field. `aliases` maps a model's paths to field names."""
        for problem in error.errors(include_input=False):
            path = ".".join(map(str, problem["loc"]))
            found = self._nearest((aliases or {}).get(path, path))
            if found is None:
                self.refuse("", f"{_INVALID} ({path}: {problem['msg']})")
            elif problem["type"] in _COMPLAINTS:
                wording = _COMPLAINTS[problem["type"]]
                self.refuse(found.name, wording.format_map(problem.get("ctx", {})))
            else:
                self.refuse(found.name, found.invalid)

    def error_of(self, each: Field) -> str:
        is_lost = each.kind == "secret" and (self.errors or not self.is_sent) and self[each.name]
        return self.errors.get(each.name, _TYPE_AGAIN if is_lost else "")

    def _refuse_if_stale(self, opened: Mapping[str, Any]) -> None:
        """What the operator typed is kept, and the fields that they left take the new values."""
        stored = json.loads(self.opened)
        changed = [each for each in self.fields if opened.get(each.name) != stored.get(each.name)]
        for each in changed:
            if _is_same(self[each.name], opened.get(each.name)):
                self.values[each.name] = stored.get(each.name, "")
        if changed:
            self.refuse("", _STALE.format(labels=", ".join(f"“{each.label}”" for each in changed)))

    def _nearest(self, path: str) -> Field | None:
        """The field at `path`, or the one that holds it."""
        for each in self.fields:
            if path == each.name or path.startswith(f"{each.name}."):
                return each
        return None


def options_of(values: Iterable[str]) -> Options:
    return [(value, value) for value in sorted(set(values))]


def _read_opened(visit: Visit) -> Mapping[str, Any]:
    try:
        return _VALUES.validate_json(visit.field("opened"))
    except ValidationError:
        raise PageError(400, "O formulário chegou incompleto. Recarregue a página.") from None


def _is_same(typed: Any, opened: Any) -> bool:
    if isinstance(typed, list):
        return set(typed) == set(opened or ())
    return bool(typed == (opened.strip() if isinstance(opened, str) else opened))


def _is_offered(each: Field, value: Any) -> bool:
    offered = {option for option, _ in each.options}
    if each.kind == "select":
        return value in offered
    if each.kind == "choices":
        return set(value) <= offered
    return True


def _posted(visit: Visit, each: Field, before: Any) -> Any:
    if each.kind == "choices":
        # In their stored order, which a page of checkboxes does not keep.
        chosen = visit.fields(each.name)
        kept = [value for value in before if value in chosen]
        return list(dict.fromkeys(kept + chosen))
    return each.name in visit.form if each.kind == "checkbox" else visit.field(each.name)


# Before "CODE =". With only a space there, the code must have a digit, unlike a word of a name.
_NEXT_BRANCH = re.compile(r"[,;/|] *(?=[\w.-]{1,64} *=)| (?=[\w.-]{0,63}\d[\w.-]{0,63} *=)")
_WITH_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(\.[0-9]{3})+(,[0-9]+)?")


def show_value(field: Field, value: Any) -> Any:
    match field.kind:
        case "checkbox":
            return bool(value)
        case "choices":
            return list(value or ())
        case "branches":
            return show_branches(value or ())
        case "days":
            return "\n".join("/".join(reversed(day.split("-"))) for day in value or ())
        case "number" if value is not None:
            return f"{Decimal(str(value)).normalize():f}".replace(".", ",")
    return "" if value is None or field.kind == "secret" else str(value)


def read_value(field: Field, typed: Any) -> Any:
    """What to validate. An empty field is unset."""
    if field.kind == "branches":
        return read_branches(typed) or None
    if field.kind == "days":
        return re.findall(r"[^\s,;]+", typed) or None
    return read_number(typed) if field.kind == "number" else typed


def read_number(text: str) -> str:
    """`R$ 1.500,5` as `1500.5`. What is no number is left for validation to name."""
    text = text.removeprefix("R$").strip()
    if _WITH_THOUSANDS.fullmatch(text):
        text = text.replace(".", "")
    return text.replace(",", ".")


def show_branches(branches: Iterable[Mapping[str, Any]]) -> str:
    return "\n".join(
        " = ".join(filter(None, [branch["code"], branch.get("description")])) for branch in branches
    )


def read_branches(text: str) -> list[dict[str, str]]:
    """Each as `SP01 = São Paulo` or a bare code, on lines of their own or between commas."""
    return [branch for line in text.splitlines() for branch in _branches_on(line)]


def _branches_on(line: str) -> Iterator[dict[str, str]]:
    codes, equals, rest = line.partition("=")
    if not equals:
        yield from ({"code": code} for code in re.split("[,;]", line) if code.strip())
        return
    # A code may hold a comma, with no space after it.
    *bare, code = re.split(r";|,\s", codes)
    yield from _branches_on(";".join(bare))
    description, *following = _NEXT_BRANCH.split(rest, maxsplit=1)
    yield {"code": code, "description": description.rstrip(",; ")}
    yield from _branches_on("".join(following))
