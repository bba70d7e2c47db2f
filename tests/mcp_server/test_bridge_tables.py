"""The server reaches the bridge's tables only through `shared.db.history`."""

import ast
import re
from pathlib import Path

import mcp_server
from shared.db import history

SHARED_TABLES = {
    "subscriptions",
    "subscription_runs",
    "tenants",
    "data_key",
    "config_revision",
    "operator_sessions",
    "change_log",
}
SERVER_TABLES = {
    "audit_log",
    "call_state",
    "credential_uses",
    "current_links",
    "edge_agents",
    "edge_commands",
    "links",
    "mcp_clients",
    "mcp_tools",
    "oauth_clients",
    "oauth_grants",
    "oauth_users",
    "retired_tokens",
    "taught_words",
    "tools_switched_off",
    "user_access",
    "user_identities",
}
MIGRATIONS = Path(history.__file__).parents[1] / "migrations"

_CREATED = re.compile(r"^CREATE (?:UNLOGGED )?(?:TABLE|VIEW) (\w+)", re.MULTILINE)
_SQL_WORD = re.compile(r"\b(SELECT|FROM|JOIN|INTO|UPDATE|USING|TABLE|TRUNCATE)\b")


def bridge_tables():
    """A new table counts as the bridge's until it is listed above."""
    scripts = "\n".join(path.read_text() for path in MIGRATIONS.glob("*.sql"))
    return set(_CREATED.findall(scripts)) - SERVER_TABLES - SHARED_TABLES


def bridge_tables_named_in(package):
    """Pairs of file and table, from every string that has one of SQL's words in capitals."""
    folder = Path(package.__file__).parent
    tables = bridge_tables()
    named = set()
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            text = text_of(node)
            if _SQL_WORD.search(text):
                words = set(re.findall(r"\w+", text))
                named |= {(str(path.relative_to(folder)), table) for table in tables & words}
    return named


def text_of(node):
    if isinstance(node, ast.JoinedStr):
        return " ".join(map(text_of, node.values))
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    return ""


def test_server_names_no_table_of_the_bridge():
    assert bridge_tables_named_in(mcp_server) == set()


def test_check_sees_the_statements_of_the_read_model():
    expected = {("turns.py", "outbox"), ("counts.py", "inbox"), ("usage.py", "usage_days")}
    assert expected <= bridge_tables_named_in(history)
