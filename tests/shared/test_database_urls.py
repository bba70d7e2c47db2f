"""The addresses of SQL Server and MySQL."""

import pytest
from pydantic import ValidationError

from shared.database_urls import read_mysql_url, read_sqlserver_url
from shared.tenants.tenant import Source


@pytest.mark.parametrize(
    ("url", "server"),
    [
        ("sqlserver://erp.example.com/db", "erp.example.com"),
        ("mssql://u:p@erp:1433/db", "erp,1433"),
        ("SQLSERVER://u:p@erp,1433/db", "erp,1433"),
        (r"sqlserver://u:p@erp\TOTVS/db", r"erp\TOTVS"),
        ("sqlserver://u:p@[::1]:1433/db", "::1,1433"),
    ],
)
def test_server_is_written_as_odbc_takes_it(url, server):
    assert read_sqlserver_url(url).server == server


@pytest.mark.parametrize("password", ["a@b:c/d?e#f&g;h", "@x/y", "ç ã", "100%"])
def test_password_is_written_as_it_is(password):
    address = read_mysql_url(f"mariadb://ana:{password}@host/loja?encrypt=YES")
    assert (address.password, address.host, address.encrypt) == (password, "host", True)
    assert password not in repr(address)


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ({"url": "sqlserver://u:segredo@host"}, "must look like sqlserver://"),
        ({"url": "mysql://u:segredo@host:99999/db"}, "must look like mysql://"),
        ({"url": "mysql://u:segredo@host/db?ssl=1"}, "It takes encrypt, trustServerCertificate"),
        ({"url": "sqlserver://u:segredo@host/db?dirtyReads=talvez"}, "dirtyReads is yes or no"),
        ({"type": "mysql", "url": "postgresql://u:segredo@host/db"}, "of the source's type, mysql"),
    ],
)
def test_complaint_says_what_to_write_and_quotes_nothing(source, complaint):
    with pytest.raises(ValidationError) as raised:
        Source.model_validate(source)
    [error] = raised.value.errors(include_input=False)
    assert complaint in error["msg"]
    assert "segredo" not in error["msg"]
