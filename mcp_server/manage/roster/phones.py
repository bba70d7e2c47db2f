"""The phone column of a sheet."""

import re
import unicodedata

from mcp_server.auth.people import Person
from mcp_server.manage.roster.remarks import CellError
from mcp_server.sheets import quoted
from shared.identities import BUSINESS_SCOPED_ID, WHATSAPP
from shared.phones import format_phone, parse_phone

_SCIENTIFIC = re.compile(r"[0-9]([.,][0-9]+)?E[+-]?[0-9]+", re.I)
_ZERO_DECIMALS = re.compile(r"(?<=[0-9]{10})[.,]0{1,2}$|(?<=\.[0-9]{3}),00$|(?<=,[0-9]{3})\.00$")


def read_phone(text: str) -> str:
    """The digits with the country code, or a business-scoped id as it is."""
    text = unicodedata.normalize("NFKC", text).strip()
    if not text:
        raise CellError("no_phone")
    if BUSINESS_SCOPED_ID.fullmatch(text):
        return text
    if _SCIENTIFIC.fullmatch(text):
        raise CellError("rounded_phone", quoted(text))
    phone = parse_phone(_ZERO_DECIMALS.sub("", text))
    if phone is None:
        raise CellError("bad_phone", quoted(text))
    return phone


def spell_phone(user_id: str) -> str:
    """So that a spreadsheet takes it for neither a number nor, if Brazilian, a formula."""
    spaced = format_phone(user_id)
    if spaced != user_id:
        return spaced.removeprefix("+")
    return f"+{user_id}" if user_id.isdigit() else user_id


def whatsapp_id(person: Person) -> str | None:
    """The id that stands for a person in a sheet: a phone, if they have one."""
    # Digits sort before letters.
    return min((id_ for channel, id_ in person.identities if channel == WHATSAPP), default=None)
