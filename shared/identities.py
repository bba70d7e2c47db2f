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
