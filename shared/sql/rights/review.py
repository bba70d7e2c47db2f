"""Asking a database whether Guarita's login can write, and whether reading holds anyone up.

The check of a statement cannot see what a view or a function does. The login's rights can.
"""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass

from shared.definitions.statements import Dialect
from shared.sql.engines.sqlserver.connection import SNAPSHOTS, versioned_isolation
from shared.sql.fragments import FRAGMENTS
from shared.sql.rights.tables import tables_read
from shared.sql.source import SqlSource
from shared.wire import CallError

READER = "guarita_reader"
"""The login that the script makes."""

_MOST_NAMED = 5
_MOST_ROWS = 10_000
_WRITING = ("INSERT", "UPDATE", "DELETE", "ALTER")


@dataclass(frozen=True)
class Concern:
    text: str
    script: Sequence[str] = ()
    """The statements with which a DBA removes it."""

    def __str__(self) -> str:
        return "\n            ".join([self.text, *self.script])


async def review_login(source: SqlSource, statements: Iterable[str]) -> list[Concern]:
    """`statements` are those that may run there. Only SQL Server and MySQL are asked."""
    review = _REVIEWS.get(source.dialect)
    if review is None:
        return []
    tables = sorted({table for each in statements for table in tables_read(each)})
    try:
        return await review(source, tables)
    except CallError as error:
        return [Concern(f"the login's rights could not be read. {error.message}")]


def _can_write(user: object, how: str, script: Sequence[str]) -> Concern:
    advice = "Use one that can only read, which the DBA makes with:"
    return Concern(f"the login {user} {how}. {advice}", script)


def _listed(names: Iterable[object]) -> str:
    ordered = sorted(set(map(str, names)))
    more = f" and {len(ordered) - _MOST_NAMED} more" if len(ordered) > _MOST_NAMED else ""
    return ", ".join(ordered[:_MOST_NAMED]) + more


async def _review_sqlserver(source: SqlSource, tables: Sequence[str]) -> list[Concern]:
    on_everything = " + ".join(
        f"HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', '{each}')" for each in _WRITING
    )
    about = await source.query(
        "SELECT SUSER_SNAME() AS login_name, DB_NAME() AS database_name, "
        "IS_SRVROLEMEMBER('sysadmin') AS is_admin, "
        f"IS_ROLEMEMBER('db_datawriter') + {on_everything} AS writes",
        {},
    )
    [[user, database, is_admin, writes_everything]] = about.rows
    on_the_table = " + ".join(f"HAS_PERMS_BY_NAME(:name, 'OBJECT', '{each}')" for each in _WRITING)
    found = []
    writable = []
    for table in tables:
        asked = f"SELECT OBJECT_ID(:name) AS id, {on_the_table} AS writes"
        [[object_id, writes]] = (await source.query(asked, {"name": table})).rows
        if object_id:
            found.append(table)
        if writes:
            writable.append(table)

    name = FRAGMENTS["sqlserver"].quoted(str(database))
    script = [
        f"USE {name};",
        f"CREATE LOGIN {READER} WITH PASSWORD = '<password>';",
        f"CREATE USER {READER} FOR LOGIN {READER};",
        *(f"GRANT SELECT ON {table} TO {READER};" for table in found),
    ]
    concerns = []
    if is_admin:
        concerns.append(_can_write(user, "is a sysadmin", script))
    elif writes_everything or writable:
        what = "any table" if writes_everything else _listed(writable)
        concerns.append(_can_write(user, f"can write to {what}", script))
    if not any(versioned_isolation(*row) for row in (await source.query(SNAPSHOTS, {})).rows):
        text = (
            "the database keeps no row versions. So a report takes locks that its users may wait "
            "for or, with dirtyReads=yes, may count rows that are never committed. The DBA ends "
            "both with:"
        )
        concerns.append(Concern(text, [f"ALTER DATABASE {name} SET ALLOW_SNAPSHOT_ISOLATION ON;"]))
    return concerns


# Each view shows only this login's own rights, unless it may read everyone's.
_MYSQL_GRANTS = """\
SELECT DISTINCT place FROM (
  SELECT grantee, privilege_type, 'any table' AS place FROM information_schema.user_privileges
  UNION ALL
  SELECT grantee, privilege_type, 'any table' FROM information_schema.schema_privileges
  WHERE DATABASE() LIKE table_schema
  UNION ALL
  SELECT grantee, privilege_type, table_name FROM information_schema.table_privileges
) g
WHERE privilege_type IN ('INSERT', 'UPDATE', 'DELETE', 'ALTER', 'DROP', 'CREATE', 'FILE', 'SUPER')
  AND REPLACE(grantee, '''', '') = CURRENT_USER()"""
# Unlike those, this one includes what the login has through a role.
_MYSQL_TABLES = """\
SELECT t.table_schema, t.table_name, t.engine,
       MAX(c.privileges LIKE '%insert%' OR c.privileges LIKE '%update%') AS writes
FROM information_schema.tables t
JOIN information_schema.columns c ON c.table_schema = :schema AND c.table_name = :name
WHERE t.table_schema = :schema AND t.table_name = :name
GROUP BY t.table_schema, t.table_name, t.engine"""
_LOCKING_ENGINES = ("MyISAM", "MRG_MyISAM", "Aria", "MEMORY")


async def _review_mysql(source: SqlSource, tables: Sequence[str]) -> list[Concern]:
    [[user, database]] = (await source.query("SELECT CURRENT_USER(), DATABASE()", {})).rows
    granted = await source.query(_MYSQL_GRANTS, {}, max_rows=_MOST_ROWS)
    writable = [place for [place] in granted.rows]
    quoted = FRAGMENTS["mysql"].quoted
    script = [f"CREATE USER {READER} IDENTIFIED BY '<password>';"]
    locking = []
    for table in tables:
        *schemas, name = (part.strip(" `") for part in table.split("."))
        binds = {"schema": schemas[0] if schemas else database, "name": name}
        for schema, found, engine, writes in (await source.query(_MYSQL_TABLES, binds)).rows:
            whole_name = f"{quoted(str(schema))}.{quoted(str(found))}"
            script.append(f"GRANT SELECT ON {whole_name} TO {READER};")
            if writes:
                writable.append(found)
            if engine in _LOCKING_ENGINES:
                locking.append(whole_name)

    concerns = []
    if writable:
        what = "any table" if "any table" in writable else _listed(writable)
        concerns.append(_can_write(user, f"can write to {what}", script))
    if locking:
        text = f"nobody can write to {_listed(locking)} during a report. The DBA ends that with:"
        concerns.append(Concern(text, [f"ALTER TABLE {each} ENGINE = InnoDB;" for each in locking]))
    return concerns


_REVIEWS: dict[Dialect, Callable[[SqlSource, Sequence[str]], Awaitable[list[Concern]]]] = {
    "sqlserver": _review_sqlserver,
    "mysql": _review_mysql,
}
