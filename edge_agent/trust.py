"""Which certificate authorities the agent trusts for its link."""

import ssl
from pathlib import Path

from shared.errors import SetupError
from shared.text.encodings import decode_text

_PEM = "-----BEGIN CERTIFICATE-----"


def trusting(ca_file: Path | None) -> ssl.SSLContext | bool:
    """The system's authorities, and those in a company's own file."""
    if ca_file is None:
        return True
    context = ssl.create_default_context()
    # Python 3.13 refuses an authority that lacks an extension such as keyUsage, as most that
    # companies make do. Signatures, names and dates are still checked.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    # The file may have only the authority that issued the certificate, and not its root.
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    try:
        context.load_verify_locations(cadata=_certificates(ca_file.read_bytes()))
    except (OSError, ValueError) as error:
        message = f"EDGE_AGENT_CA_FILE: {ca_file} is not a readable PEM or DER certificate."
        raise SetupError(message) from error
    return context


def why_untrusted(error: BaseException) -> str | None:
    """The cause, if a connection failed for its certificate."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLCertVerificationError):
        cause = cause.__cause__ or cause.__context__
    if not isinstance(cause, ssl.SSLCertVerificationError):
        return None
    reason = cause.verify_message.rstrip(".")
    return f"{reason}. If the company has its own authority, set EDGE_AGENT_CA_FILE"


def _certificates(raw: bytes) -> str | bytes:
    """Windows exports DER unless asked otherwise. OpenSSL takes PEM only in ASCII."""
    text = decode_text(raw)
    return text.encode("ascii", errors="ignore").decode() if _PEM in text else raw
