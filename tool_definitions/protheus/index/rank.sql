-- From the exports to the ranked tables and their searches. stems() is words.stem_text.

BEGIN;

CREATE INDEX relations_by_child ON relations (child);

INSERT INTO sx2
SELECT DISTINCT table_code, '', '', '', '' FROM sx3 WHERE table_code NOT IN (SELECT code FROM sx2);

CREATE TEMP TABLE weights (code PRIMARY KEY, links, name_stems);
INSERT INTO weights
SELECT code, (SELECT count(*) FROM relations WHERE parent = code), stems(name) FROM sx2;

INSERT INTO tables (code, name, physical, sharing, unique_key)
SELECT code, name, physical, sharing, unique_key
FROM sx2 JOIN weights USING (code)
ORDER BY word_count(name), links DESC, code;

INSERT INTO fields (
    table_code, name, position, type, size, decimals, title, description, is_virtual, options,
    picture, lookup, validation, initializer
)
SELECT sx3.* FROM sx3 JOIN weights ON code = table_code
ORDER BY word_count(title), links DESC, table_code, position, name;

CREATE INDEX fields_by_table ON fields (table_code, position);
CREATE INDEX fields_by_name ON fields (name);
CREATE INDEX fields_by_suffix ON fields (suffix);

INSERT INTO table_search (rowid, name, code) SELECT id, stems(name), stems(code) FROM tables;

INSERT INTO field_search (rowid, title, description, table_name)
SELECT id, stems(title), stems(description), name_stems || ' ' || stems(code)
FROM fields CROSS JOIN weights ON code = table_code
ORDER BY id;

INSERT INTO section_search (rowid, title, heading, text)
SELECT id, stems(title), stems(heading), stems(sections.text)
FROM sections CROSS JOIN pages USING (slug)
ORDER BY id;

INSERT INTO table_search (table_search) VALUES ('optimize');
INSERT INTO field_search (field_search) VALUES ('optimize');
INSERT INTO section_search (section_search) VALUES ('optimize');

COMMIT;
