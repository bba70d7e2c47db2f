"""What `guarita tools check` asks of this pack."""

from pathlib import Path

from tool_definitions.protheus.index.files import open_index, tenant_index
from tool_definitions.protheus.index.search import PHYSICAL_NAME


def statement_warnings(
    statement: str, dialect: str, *, tenant_id: str, data_dir: Path, wants_sample: bool
) -> list[str]:
    path = tenant_index(data_dir, tenant_id, wants_sample=wants_sample)
    if path is None or not PHYSICAL_NAME.search(statement):
        return []
    # Operators with no Protheus need not wait for a SQL parser to load.
    from tool_definitions.protheus.sql_review import review

    with open_index(path) as db:
        return review(db, statement, dialect)
