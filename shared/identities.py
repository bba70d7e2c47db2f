"""Telling when two user ids are the same sender.

Match keys are stored, so their rule is fixed here and follows no library's numbering plan.
"""

import re

WHATSAPP = "whatsapp"

PHONE = re.compile(r"[1-9][0-9]{6,14}")
BUSINESS_SCOPED_ID = re.compile(r"[A-Z]{2}\.(ENT\.)?[A-Za-z0-9]{1,128}")

_PHONE_PUNCTUATION = re.compile(r"^\+|[\s().\-\u2010-\u2015\u202a-\u202e]")
# Mobiles start with 6-9. Landlines (2-5) never gained a ninth digit.
_MOBILE_WITHOUT_NINTH_DIGIT = re.compile(r"(55[1-9]{2})([6-9][0-9]{7})")

# Where WhatsApp's id may lack or keep digits of the dialled number: the country code, those
# digits, and the rest. Brazil's ninth digit is not here, because match keys always have it.
_OPTIONAL_DIGITS = (
    ("52", "1", "[2-9][0-9]{9}"),  # Mexico
    ("54", "9", "[1-3][0-9]{9}"),  # Argentina
    # Côte d'Ivoire's mobiles gained their operator's prefix, which their second digit tells.
    ("225", "01", "[04-9][0-3][0-9]{6}"),
    ("225", "05", "[04-9][4-6][0-9]{6}"),
    ("225", "07", "[04-9][7-9][0-9]{6}"),
    ("229", "01", "[2-9][0-9]{7}"),  # Benin
)


def tidy_user_id(channel: str, user_id: str) -> str:
    """A phone without its punctuation; any other id as it is."""
    digits = _PHONE_PUNCTUATION.sub("", user_id)
    return digits if channel == WHATSAPP and PHONE.fullmatch(digits) else user_id


def match_key(channel: str, user_id: str) -> str:
    """The spelling that ids are compared by. Never send to it: Meta wants its own spelling."""
    tidy = tidy_user_id(channel, user_id)
    if channel != WHATSAPP:
        return tidy
    short = _MOBILE_WITHOUT_NINTH_DIGIT.fullmatch(tidy)
    return f"{short[1]}9{short[2]}" if short else tidy


def other_form(channel: str, key: str) -> str | None:
    """The match key of the same phone in its other form, if its country has two."""
    if channel != WHATSAPP:
        return None
    for country, optional, rest in _OPTIONAL_DIGITS:
        found = key.startswith(country) and re.fullmatch(f"{country}({optional})?({rest})", key)
        if found:
            return country + found[2] if found[1] else country + optional + found[2]
    return None


def other_spelling(phone: str) -> str | None:
    """The same WhatsApp phone with or without its optional digits, such as Brazil's ninth."""
    key = match_key(WHATSAPP, phone)
    if key != phone:
        return key
    short = phone[:4] + phone[5:]
    return short if match_key(WHATSAPP, short) == phone != short else other_form(WHATSAPP, phone)


def match_keys(channel: str, user_id: str) -> list[str]:
    """The keys to look for, best first: whoever has the exact one wins."""
    key = match_key(channel, user_id)
    other = other_form(channel, key)
    return [key, other] if other else [key]
