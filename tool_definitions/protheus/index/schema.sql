-- Tables and fields are numbered best match first: short names before long ones, then the tables
-- that most others point to. A search walks its hits in that order and stops at the end of the
-- page, where scoring them would cost as much as the word is common.

CREATE TABLE tables (
    id INTEGER PRIMARY KEY,
    code TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    physical TEXT NOT NULL,
    sharing TEXT NOT NULL,
    unique_key TEXT NOT NULL
);

CREATE TABLE fields (
    id INTEGER PRIMARY KEY,
    table_code TEXT NOT NULL,
    name TEXT NOT NULL,
    position TEXT NOT NULL,
    type TEXT NOT NULL,
    size INTEGER NOT NULL,
    decimals INTEGER NOT NULL,
    title TEXT NOT NULL,
    description TEXT NOT NULL,
    is_virtual INTEGER NOT NULL,
    options TEXT NOT NULL,
    picture TEXT NOT NULL,
    lookup TEXT NOT NULL,
    validation TEXT NOT NULL,
    initializer TEXT NOT NULL,
    suffix TEXT AS (substr(name, instr(name, '_') + 1))
);

CREATE TABLE indexes (
    table_code TEXT NOT NULL,
    position INTEGER NOT NULL,
    expression TEXT NOT NULL,
    description TEXT NOT NULL,
    nickname TEXT NOT NULL,
    PRIMARY KEY (table_code, position)
) WITHOUT ROWID;

CREATE TABLE relations (
    parent TEXT NOT NULL,
    child TEXT NOT NULL,
    parent_key TEXT NOT NULL,
    child_key TEXT NOT NULL,
    cardinality TEXT NOT NULL,
    condition TEXT NOT NULL,
    is_enabled INTEGER NOT NULL,
    PRIMARY KEY (parent, child, parent_key, child_key, condition)
) WITHOUT ROWID;

CREATE TABLE pages (
    slug TEXT PRIMARY KEY,
    folded_slug TEXT NOT NULL,
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    is_example INTEGER NOT NULL
);

CREATE TABLE sections (
    id INTEGER PRIMARY KEY,
    slug TEXT NOT NULL,
    heading TEXT NOT NULL,
    text TEXT NOT NULL
);

CREATE TABLE words (word TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE VIRTUAL TABLE table_search USING fts5(
    name, code, content='', detail=column, columnsize=0, tokenize="ascii tokenchars '_'"
);
CREATE VIRTUAL TABLE field_search USING fts5(
    title, description, table_name,
    content='', detail=column, columnsize=0, tokenize="ascii tokenchars '_'"
);
CREATE VIRTUAL TABLE section_search USING fts5(
    title, heading, text, content='', tokenize="ascii tokenchars '_'"
);

-- The exports as they are read, before they are ranked.
CREATE TEMP TABLE sx2 (code PRIMARY KEY, name, physical, sharing, unique_key);
CREATE TEMP TABLE sx3 (
    table_code, name, position, type, size, decimals, title, description, is_virtual, options,
    picture, lookup, validation, initializer, PRIMARY KEY (table_code, name)
);
