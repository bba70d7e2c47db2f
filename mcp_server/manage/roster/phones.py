"""Phones as Brazilians write them."""

import re
import unicodedata

from mcp_server.auth.people import Person
from mcp_server.manage.roster.remarks import CellError, quoted
from shared.identities import BUSINESS_SCOPED_ID, PHONE, WHATSAPP
from shared.pages import formats

_SCIENTIFIC = re.compile(r"[0-9]([.,][0-9]+)?E[+-]?[0-9]+", re.I)
_ZERO_DECIMALS = re.compile(r"(?<=[0-9]{10})[.,]0{1,2}$|(?<=\.[0-9]{3}),00$|(?<=,[0-9]{3})\.00$")
_PUNCTUATION = re.compile(
    r"[\s'\u2019().,/_\-\u2010-\u2015\u2212\u200b-\u200f\u202a-\u202e\u2066-\u2069]"
)
_AREA = "1[1-9]|2[12478]|3[1-578]|4[1-9]|5[1345]|6[1-9]|7[134579]|8[1-9]|9[1-9]"
_NATIONAL = rf"((?:{_AREA})(?:9[0-9]{{8}}|[2-9][0-9]{{7}}))"
# Before the area code may come the country's, or a zero with or without a carrier's.
_BRAZILIAN = re.compile(rf"(?:(?:\+|00)?550?|0(?:[1-9]{{2}})??)??{_NATIONAL}")
_FOREIGN = re.compile(rf"(?:\+|00)(?!55)({PHONE.pattern})")


def read_phone(text: str) -> str:
    """The digits with the country code, or a business-scoped id as it is."""
    text = unicodedata.normalize("NFKC", text).strip()
    if not text:
        raise CellError("no_phone")
    if BUSINESS_SCOPED_ID.fullmatch(text):
        return text
    if _SCIENTIFIC.fullmatch(text):
        raise CellError("rounded_phone", quoted(text))
    digits = _PUNCTUATION.sub("", _ZERO_DECIMALS.sub("", text))
    if brazilian := _BRAZILIAN.fullmatch(digits):
        return f"55{brazilian[1]}"
    if foreign := _FOREIGN.fullmatch(digits):
        return foreign[1]
    raise CellError("bad_phone", quoted(text))


def spell_phone(user_id: str) -> str:
    """So that a spreadsheet takes it for neither a number nor, if Brazilian, a formula."""
    if (spaced := formats.phone(user_id)) != user_id:
        return spaced.removeprefix("+")
    return f"+{user_id}" if user_id.isdigit() else user_id


def whatsapp_id(person: Person) -> str | None:
    """The id that stands for a person in a sheet: a phone, if they have one."""
    # Digits sort before letters.
    return min((id_ for channel, id_ in person.identities if channel == WHATSAPP), default=None)
