-- People for every tenant, each with a phone and a token, as `phone_of` and `token_of` spell them.

CREATE TEMPORARY TABLE person AS
SELECT gen_random_uuid() AS id, tenant_id, n,
       '55119' || lpad(substr(tenant_id, 2), 4, '0') || lpad(n::text, 4, '0') AS phone
FROM tenants, generate_series(0, {people} - 1) AS n;

INSERT INTO user_access (id, tenant_id, name, scopes, max_info_level, branches)
SELECT id, tenant_id, 'Pessoa ' || n,
       ARRAY['receiving_status', 'stock_summary', 'picking_status', 'orders_flow', 'billed_orders']
           || CASE WHEN mod(n, 2) = 1 THEN ARRAY['sales'] END,
       2, jsonb_build_array(jsonb_build_object('code', 'SP01', 'description', 'São Paulo'))
FROM person;

INSERT INTO user_identities (tenant_id, channel, user_id, match_key, person_id)
SELECT tenant_id, 'whatsapp', phone, phone, id FROM person;

INSERT INTO mcp_clients (id, token_hash, person_id)
SELECT 'c' || phone, sha256(('{secret}-' || phone)::bytea), id FROM person;

ANALYZE;
