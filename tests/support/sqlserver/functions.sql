-- T-SQL's functions and operators, as of SQL Server 2012. One that is not here is unknown to the
-- stand-in. Text is `bpchar`, which ignores trailing spaces when compared, as SQL Server does.
CREATE SCHEMA tsql;
CREATE SCHEMA sys;
GRANT USAGE ON SCHEMA tsql, sys TO PUBLIC;
SET search_path = tsql, pg_catalog;

CREATE TABLE sys.databases AS SELECT current_database()::bpchar AS name,
  false AS is_read_committed_snapshot_on, 0::int2 AS snapshot_isolation_state;
GRANT SELECT ON sys.databases TO PUBLIC;

-- PostgreSQL's own cast to text drops trailing spaces.
CREATE FUNCTION raw(bpchar) RETURNS text LANGUAGE sql IMMUTABLE STRICT RETURN textin(bpcharout($1));

CREATE FUNCTION joined(bpchar, bpchar) RETURNS bpchar LANGUAGE internal IMMUTABLE STRICT AS 'textcat';
CREATE OPERATOR + (LEFTARG = bpchar, RIGHTARG = bpchar, FUNCTION = joined);
CREATE FUNCTION bit_is(bool, int) RETURNS bool LANGUAGE sql IMMUTABLE RETURN $1::int = $2;
CREATE OPERATOR = (LEFTARG = bool, RIGHTARG = int, FUNCTION = bit_is);

CREATE FUNCTION "left"(bpchar, int) RETURNS bpchar LANGUAGE internal IMMUTABLE STRICT AS 'text_left';
CREATE FUNCTION "right"(bpchar, int) RETURNS bpchar LANGUAGE internal IMMUTABLE STRICT AS 'text_right';
CREATE FUNCTION "substring"(bpchar, int, int) RETURNS bpchar LANGUAGE internal IMMUTABLE STRICT AS 'text_substr';
CREATE FUNCTION replace(bpchar, bpchar, bpchar) RETURNS bpchar LANGUAGE internal IMMUTABLE STRICT AS 'replace_text';
CREATE FUNCTION replicate(bpchar, int) RETURNS bpchar LANGUAGE internal IMMUTABLE STRICT AS 'repeat';
CREATE FUNCTION reverse(bpchar) RETURNS bpchar LANGUAGE internal IMMUTABLE STRICT AS 'text_reverse';
CREATE FUNCTION ltrim(bpchar) RETURNS bpchar LANGUAGE internal IMMUTABLE STRICT AS 'ltrim1';
CREATE FUNCTION rtrim(bpchar) RETURNS bpchar LANGUAGE internal IMMUTABLE STRICT AS 'rtrim1';
CREATE FUNCTION lower(bpchar) RETURNS bpchar LANGUAGE internal IMMUTABLE STRICT AS 'lower';
CREATE FUNCTION upper(bpchar) RETURNS bpchar LANGUAGE internal IMMUTABLE STRICT AS 'upper';
CREATE FUNCTION len(bpchar) RETURNS int LANGUAGE internal IMMUTABLE STRICT AS 'bpcharlen';
CREATE FUNCTION space(int) RETURNS bpchar LANGUAGE sql IMMUTABLE RETURN repeat(' ', $1);
CREATE FUNCTION "char"(int) RETURNS bpchar LANGUAGE sql IMMUTABLE RETURN chr($1);
CREATE FUNCTION charindex(bpchar, bpchar) RETURNS int LANGUAGE sql IMMUTABLE RETURN strpos(raw($2), raw($1));

-- What a collation that ignores case and accents compares.
CREATE FUNCTION folded(bpchar) RETURNS bpchar LANGUAGE sql IMMUTABLE
  RETURN translate(pg_catalog.lower(raw($1)), 'áàâãäéèêëíìîïóòôõöúùûüçñ²³ºª', 'aaaaaeeeeiiiiooooouuuucn23oa');

CREATE FUNCTION pattern(pattern bpchar, escape bpchar) RETURNS text LANGUAGE sql IMMUTABLE STRICT RETURN (
  SELECT coalesce(string_agg(CASE
    WHEN m[1] = '%' THEN '.*' WHEN m[1] = '_' THEN '.'
    WHEN m[1] LIKE '[%]' THEN pg_catalog.replace(m[1], '\', '\\')
    WHEN m[1] = '[' THEN '$^.'
    ELSE regexp_replace(pg_catalog.right(m[1], 1), '[^a-zA-Z0-9]', '\\\&') END, '' ORDER BY place), '')
  FROM regexp_matches(raw(pattern), coalesce(nullif('[' || escape || '].|', '[].|'), '') || '\[[^]]+]|.', 'g')
    WITH ORDINALITY AS tokens (m, place));
CREATE FUNCTION is_like(bpchar, bpchar, bpchar) RETURNS bool LANGUAGE sql IMMUTABLE
  -- The first test only spares most rows the regular expression.
  RETURN CASE WHEN $3 = '' AND NOT textlike(raw($1), like_escape(regexp_replace($2, '\[[^]]+]', '_', 'g') || '%', '')) THEN false
    ELSE raw($1) COLLATE "C" ~ ('^' || pattern($2, $3) || ' *$') END;
CREATE FUNCTION patindex(bpchar, bpchar) RETURNS int LANGUAGE sql IMMUTABLE STRICT
  RETURN regexp_instr(raw($2) COLLATE "C", regexp_replace('^' || pattern($1, '') || '$', '^\^\.\*', ''));

CREATE FUNCTION as_text(anyelement, style int) RETURNS bpchar LANGUAGE sql STABLE AS $$
  SELECT CASE
    WHEN pg_typeof($1) = 'bool'::regtype THEN ($1::text = 'true')::int::text
    WHEN pg_typeof($1) NOT IN ('date'::regtype, 'timestamp'::regtype) THEN nullif(format('%s', $1), CASE WHEN $1 IS NULL THEN '' END)
    ELSE to_char($1::text::timestamp, CASE
      WHEN style = 112 THEN 'YYYYMMDD' WHEN style = 103 THEN 'DD/MM/YYYY' WHEN style = 108 THEN 'HH24:MI:SS'
      WHEN style = 23 OR pg_typeof($1) = 'date'::regtype THEN 'YYYY-MM-DD'
      WHEN style = 120 THEN 'YYYY-MM-DD HH24:MI:SS' WHEN style = 126 THEN 'YYYY-MM-DD"T"HH24:MI:SS'
      ELSE 'Mon DD YYYY HH12:MIAM' END) END $$;

-- Blank text is the first day of 1900.
CREATE FUNCTION as_moment(bpchar) RETURNS timestamp LANGUAGE sql STABLE
  RETURN CASE WHEN $1 = '' THEN '1900-01-01' ELSE $1::text::timestamp END;
CREATE FUNCTION as_moment(timestamp) RETURNS timestamp LANGUAGE sql IMMUTABLE RETURN $1;
CREATE FUNCTION as_moment(int) RETURNS timestamp LANGUAGE sql IMMUTABLE RETURN date '1900-01-01' + $1;
CREATE FUNCTION as_number(bpchar) RETURNS numeric LANGUAGE sql IMMUTABLE
  RETURN CASE WHEN $1 = '' THEN 0 ELSE $1::text::numeric END;
CREATE FUNCTION as_number(numeric) RETURNS numeric LANGUAGE sql IMMUTABLE RETURN $1;
CREATE FUNCTION as_number(bigint) RETURNS numeric LANGUAGE sql IMMUTABLE RETURN $1;
CREATE FUNCTION as_number(int) RETURNS numeric LANGUAGE sql IMMUTABLE RETURN $1;
CREATE FUNCTION as_number(float8) RETURNS numeric LANGUAGE sql IMMUTABLE RETURN $1::text::numeric;
CREATE FUNCTION as_number(bool) RETURNS numeric LANGUAGE sql IMMUTABLE RETURN $1::int;
CREATE FUNCTION converts(value bpchar, type text) RETURNS bool LANGUAGE plpgsql STABLE AS $$ BEGIN
  IF value <> '' THEN EXECUTE format('SELECT %L::%s', value, type); END IF;
  RETURN true;
EXCEPTION WHEN data_exception THEN RETURN false; END $$;

-- DATEDIFF counts the boundaries that are crossed.
CREATE FUNCTION datediff(part text, one timestamp, other timestamp) RETURNS int LANGUAGE sql IMMUTABLE RETURN CASE part
  WHEN 'year' THEN extract(year FROM other) - extract(year FROM one)
  WHEN 'month' THEN 12 * (extract(year FROM other) - extract(year FROM one)) + extract(month FROM other) - extract(month FROM one)
  ELSE extract(epoch FROM date_trunc(part, other) - date_trunc(part, one)) / extract(epoch FROM ('1 ' || part)::interval) END;
CREATE FUNCTION dateadd(part text, count numeric, moment timestamp) RETURNS timestamp LANGUAGE sql IMMUTABLE
  RETURN moment + trunc(count) * ('1 ' || part)::interval;
CREATE FUNCTION datepart(part text, moment timestamp) RETURNS int LANGUAGE sql IMMUTABLE RETURN floor(date_part(part, moment));
CREATE FUNCTION year(timestamp) RETURNS int LANGUAGE sql IMMUTABLE RETURN extract(year FROM $1);
CREATE FUNCTION month(timestamp) RETURNS int LANGUAGE sql IMMUTABLE RETURN extract(month FROM $1);
CREATE FUNCTION day(timestamp) RETURNS int LANGUAGE sql IMMUTABLE RETURN extract(day FROM $1);
CREATE FUNCTION getdate() RETURNS timestamp LANGUAGE sql RETURN localtimestamp;

CREATE FUNCTION round(numeric, int) RETURNS numeric LANGUAGE sql IMMUTABLE RETURN pg_catalog.round($1, $2);
CREATE FUNCTION round(float8, int) RETURNS float8 LANGUAGE sql IMMUTABLE RETURN pg_catalog.round($1::numeric, $2);
-- The SUM of an int is an int, and can overflow.
CREATE AGGREGATE sum(int) (SFUNC = int4pl, STYPE = int);
CREATE AGGREGATE sum(bigint) (SFUNC = int8pl, STYPE = bigint);
CREATE AGGREGATE sum(numeric) (SFUNC = numeric_add, STYPE = numeric);
CREATE AGGREGATE sum(float8) (SFUNC = float8pl, STYPE = float8);

CREATE FUNCTION db_name() RETURNS bpchar LANGUAGE sql RETURN current_database();
CREATE FUNCTION suser_sname() RETURNS bpchar LANGUAGE sql RETURN current_user;
CREATE FUNCTION quotename(bpchar) RETURNS bpchar LANGUAGE sql RETURN '[' || $1 || ']';
CREATE FUNCTION object_id(name text) RETURNS int LANGUAGE sql
  RETURN to_regclass(quote_ident(pg_catalog.lower(regexp_replace(name, '[]["]|^\[?dbo]?\.', '', 'g'))))::oid::int;
CREATE FUNCTION is_srvrolemember(text) RETURNS int LANGUAGE sql
  RETURN (SELECT rolsuper::int FROM pg_roles WHERE rolname = current_user);
CREATE FUNCTION is_rolemember(role text) RETURNS int LANGUAGE sql
  RETURN (role = 'db_datawriter' AND pg_has_role('pg_write_all_data', 'MEMBER'))::int;
CREATE FUNCTION has_perms_by_name(name text, class text, permission text) RETURNS int LANGUAGE sql RETURN CASE
  WHEN class = 'OBJECT' THEN has_table_privilege(object_id(name)::oid, pg_catalog.replace(permission, 'ALTER', 'TRIGGER'))
  ELSE pg_has_role('pg_write_all_data', 'MEMBER') END::int;

-- Not T-SQL: for tests of timeouts.
CREATE FUNCTION stand_in_sleep(float8) RETURNS int LANGUAGE sql RETURN (SELECT 1 FROM pg_sleep($1));
