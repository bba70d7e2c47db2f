import socket
import ssl

import httpx2
import psycopg
import pytest

from shared.sql.connection_faults import ConnectionFault, unreached
from shared.sql.engines.logins import LoginRefusedError
from shared.sql.source import failed, unreachable


def caused(error, *causes):
    effect = error
    for cause in causes:
        effect.__cause__ = cause
        effect = cause
    return error


@pytest.mark.parametrize(
    ("causes", "fault"),
    [
        ([psycopg.OperationalError("failed to resolve host 'db': [Errno -2]")], "HOST_NOT_FOUND"),
        ([httpx2.ConnectError(""), socket.gaierror(-2, "unknown")], "HOST_NOT_FOUND"),
        ([httpx2.ConnectError(""), ssl.SSLCertVerificationError("self-signed")], "TLS"),
        ([LoginRefusedError("ORA-01017")], "LOGIN_REFUSED"),
        ([Exception("(1049, Unknown database 'erp')")], "NO_SUCH_DATABASE"),
        ([Exception("DPY-6001: Service is not registered")], "NO_SUCH_DATABASE"),
        ([Exception('connection to server at "ssl.example" timed out')], "NO_ANSWER"),
        ([TimeoutError()], "NO_ANSWER"),
    ],
)
def test_fault_is_read_from_what_the_driver_raised(causes, fault):
    assert unreached(caused(unreachable(), *causes)) is ConnectionFault[fault]


def test_other_errors_have_none():
    assert unreached(unreachable()) is None
    assert unreached(caused(failed("x"), TimeoutError())) is None
