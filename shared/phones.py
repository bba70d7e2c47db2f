"""Phones as people type and read them. To compare the ids of senders, see `identities`."""

import re
import unicodedata

import phonenumbers
from phonenumbers import PhoneNumberType

from shared.identities import PHONE, WHATSAPP, match_key

_PUNCTUATION = re.compile(
    r"[\s'\u2019().,/_\-\u2010-\u2015\u2212\u200b-\u200f\u202a-\u202e\u2066-\u2069]"
)
_NATIONAL_LENGTHS = (10, 11)
_BRAZILIAN_GROUPS = re.compile(r"55([0-9]{2})([0-9]{4,5})([0-9]{4})")


def parse_phone(typed: str) -> str | None:
    """The digits with the country code, or `None`. Without + or 00, the phone is Brazilian."""
    compact = _PUNCTUATION.sub("", unicodedata.normalize("NFKC", typed))
    # In Brazil a carrier's code follows 00, but nobody writes one in a list of contacts.
    compact = re.sub("^00", "+", compact)
    # The library would read letters as the keys that they are on.
    if not re.fullmatch(r"\+?[0-9]+", compact):
        return None
    if compact.startswith("+") and not compact.startswith("+55"):
        # As typed: WhatsApp's ids depart from some countries' plans, such as Mexico's.
        return compact[1:] if PHONE.fullmatch(compact[1:]) else None
    try:
        return _brazilian_phone(compact)
    except phonenumbers.NumberParseException:
        return None


def canonical_phone(typed: str) -> str:
    """One spelling for each phone, as in +5511999990001, even for a number that cannot exist."""
    digits = re.sub("[^0-9]", "", typed).lstrip("0")
    if typed.lstrip().startswith("+"):
        phone = digits
    elif len(digits) in _NATIONAL_LENGTHS:
        phone = f"55{digits}"
    else:
        phone = parse_phone(typed) or digits
    return "+" + match_key(WHATSAPP, phone)


def format_phone(user_id: str) -> str:
    """A Brazilian number as +55 11 99999-0001; any other id as it is."""
    # The library does not group a mobile without the ninth digit, and many WhatsApp ids are such.
    groups = _BRAZILIAN_GROUPS.fullmatch(user_id)
    return groups.expand(r"+55 \1 \2-\3") if groups else user_id


def _brazilian_phone(compact: str) -> str | None:
    national = phonenumbers.national_significant_number(phonenumbers.parse(compact, "BR"))
    if national.startswith("0"):
        return None
    # A mobile without the ninth digit is invalid for the library, so it is checked with one.
    complete = match_key(WHATSAPP, f"55{national}").removeprefix("55")
    kind = phonenumbers.number_type(phonenumbers.PhoneNumber(55, int(complete)))
    return f"55{national}" if kind in (PhoneNumberType.MOBILE, PhoneNumberType.FIXED_LINE) else None
