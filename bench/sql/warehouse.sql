-- One branch, with its orders spread evenly over two years. The newest in each table are open.

CREATE TABLE sales (
    branch_id text, id integer, status text, total_cents integer, customer text,
    PRIMARY KEY (branch_id, id)
);
INSERT INTO sales SELECT 'SP01', n, 'billed', 100 * n, 'Cliente ' || n || '.'
FROM generate_series(1, {sales}) AS n;

CREATE TEMPORARY VIEW numbered AS
SELECT n, (now() AT TIME ZONE 'America/Sao_Paulo')
          - ({orders} - n)::float / {orders} * interval '730 days' AS at,
       CASE WHEN n <= {orders} - 600 THEN 'done' WHEN mod(n, 3) = 0 THEN 'in_progress'
            ELSE 'pending' END AS status
FROM generate_series(1, {orders}) AS n;

INSERT INTO orders
SELECT 'SP01', n, 'Cliente ' || (1 + mod(n - 1, {sales})) || '.', 100 + mod(n, 997) / 4.0, at,
       CASE WHEN status = 'done' THEN at + interval '1 hour' END,
       CASE WHEN status = 'done' THEN at + interval '2 hours' END,
       CASE WHEN status = 'done' AND mod(n, 50) = 0 THEN at + interval '3 hours' END
FROM numbered;

-- Half are overdue. None falls due during a run, which compares answers from different moments.
INSERT INTO picking_orders
SELECT 'SP01', n, status, CASE WHEN mod(n, 2) = 0 THEN at ELSE current_date + 3 END, at
FROM numbered;

INSERT INTO inbound_tasks
SELECT 'SP01', n / 20, 'Fornecedor', 'P' || mod(n, 5000), 'Produto', 10, 10, status, at
FROM numbered WHERE mod(n, 4) = 0;

INSERT INTO stock_daily_summary
SELECT 'SP01', current_date - (n - 1) / 5000, 'P' || mod(n, 5000), 'Parafuso ' || mod(n, 5000),
       10, 1, 25
FROM generate_series(1, {orders} / 4) AS n;
