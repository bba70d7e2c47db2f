"""Why a source could not be reached, in terms that name no host, account or secret.

They are for operators and logs. A caller is told only that the source is unavailable.
"""

import re
from enum import StrEnum

from shared.wire import CallError, ErrorCode


class ConnectionFault(StrEnum):
    LOGIN_REFUSED = "the user or password was refused"
    NO_SUCH_DATABASE = "no such database"
    HOST_NOT_FOUND = "host not found"
    TLS = "TLS failed"
    CONNECTION_REFUSED = "nothing listens on that port"
    NO_ANSWER = "the host does not answer"


# In order: a driver that has tried with TLS and without it tells of both.
_SIGNS = {
    ConnectionFault.NO_SUCH_DATABASE: r"database \S* ?does not exist|unknown database"
    r"|cannot open database|ORA-125(?:05|14)|DPY-600[13]",
    ConnectionFault.LOGIN_REFUSED: r"LoginRefusedError|no password supplied",
    ConnectionFault.HOST_NOT_FOUND: r"gaierror|(?:resolve|translate) host|service not known"
    r"|name resolution|nodename nor servname",
    ConnectionFault.TLS: r"\bSSL|\bTLS|certificate|no encryption",
    ConnectionFault.CONNECTION_REFUSED: r"connection ?refused",
    ConnectionFault.NO_ANSWER: r"time(?:d )?out|unreachable|no route to host",
}
_QUOTED_NAME = re.compile(r'"[^"]*"')
_MAX_CAUSES = 8


def unreached(error: CallError) -> ConnectionFault | None:
    """From what the driver raised, somewhere among the causes of `error`."""
    if error.code is not ErrorCode.SOURCE_UNAVAILABLE:
        return None
    said: list[str] = []
    cause = error.__cause__
    while cause and len(said) < _MAX_CAUSES:
        said.append(f"{type(cause).__name__} {_QUOTED_NAME.sub('', str(cause))}")
        grouped = cause.exceptions[0] if isinstance(cause, BaseExceptionGroup) else None
        cause = grouped or cause.__cause__ or cause.__context__
    text = "\n".join(said)
    return next((fault for fault, sign in _SIGNS.items() if re.search(sign, text, re.I)), None)
