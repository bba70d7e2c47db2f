-- Three facts a day in each branch, for the last 400 days.
CREATE VIEW facts AS
SELECT n, (ARRAY['SP01', 'RJ02', 'MG03'])[n % 3 + 1] AS branch_id,
       (now() AT TIME ZONE 'America/Sao_Paulo')::date - n / 9 + TIME '00:00' AS at,
       n / 3 AS turn
FROM generate_series(0, 3599) n;

CREATE TABLE visits AS
SELECT n AS visit_id, branch_id AS unit_id, at AS starts_at, turn % 4 AS doctor_id,
       (ARRAY['Paula Reis', 'Caio Prado', 'Lia Torres', 'Marcos Vidal'])[turn % 4 + 1] AS doctor,
       (ARRAY['Cardiologia', 'Pediatria', 'Ortopedia', 'Dermatologia'])[turn % 4 + 1] AS specialty,
       (ARRAY['Vida Plena', 'Saúde Sul', 'Particular'])[turn % 3 + 1] AS insurer,
       n % 211 AS patient_id, 150 + n % 7 * 40 AS price, n % 35 AS waited,
       CASE WHEN turn % 7 = 0 THEN 'missed' ELSE 'done' END AS state, turn % 5 = 0 AS is_return
FROM facts;

CREATE TABLE shipments AS
SELECT branch_id, at AS issued_at,
       (ARRAY['João Bento', 'Rui Sales', 'Nair Costa', 'Edu Paiva'])[turn % 4 + 1] AS driver,
       (ARRAY['Rota Azul', 'TransLeste', 'Expresso Tatu'])[turn % 3 + 1] AS carrier,
       (ARRAY['Campinas', 'Santos', 'Curitiba', 'Niterói', 'Juiz de Fora'])[turn % 5 + 1] AS city,
       400 + n % 11 * 90 AS price, 100 + n % 13 * 70 AS weight, 40 + n % 17 * 25 AS distance,
       turn % 6 = 0 AS is_late, turn % 19 = 0 AS is_damaged
FROM facts;

CREATE TABLE bills AS
SELECT branch_id,
       (ARRAY['Padaria Central', 'Mercado Silva', 'Bar do Zeca', 'Hotel Aurora'])[turn % 4 + 1] AS customer,
       (ARRAY['Banco Norte', 'Banco Litoral'])[turn % 2 + 1] AS bank,
       (ARRAY['Boleto', 'Pix', 'Cheque'])[turn % 3 + 1] AS method,
       300 + n % 9 * 250 AS balance, n % 100 - 40 AS days_late
FROM facts WHERE n < 300;

CREATE TABLE enrolments AS
SELECT at AS enrolled_at, n % 900 AS student_id,
       (ARRAY['Inglês', 'Espanhol', 'Informática'])[n % 3 + 1] AS course,
       (ARRAY['Manhã', 'Tarde', 'Noite'])[turn % 3 + 1] AS shift,
       (ARRAY['Bia Lemos', 'Davi Rocha'])[n % 2 + 1] AS teacher,
       (ARRAY['1A', '1B', '2A', '2B'])[n % 4 + 1] AS class,
       250 + n % 4 * 50 AS fee, 5 + n % 6 AS grade, n % 8 = 0 AS has_grant, n % 13 = 0 AS is_suspended
FROM facts;

CREATE TABLE sales AS
SELECT branch_id, at AS billed_at, n AS order_id, turn % 4 AS customer_id, turn % 3 AS seller_id,
       (ARRAY['Padaria Central', 'Mercado Silva', 'Bar do Zeca', 'Hotel Aurora'])[turn % 4 + 1] AS customer,
       (ARRAY['Vera Luz', 'Tiago Melo', 'Carla Dias'])[turn % 3 + 1] AS seller,
       500 + n % 23 * 300 AS amount
FROM facts;
