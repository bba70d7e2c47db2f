-- The tables that the pack's statements read. Timestamps are the warehouse's local time.

CREATE TABLE inbound_tasks (
    branch_id text NOT NULL,
    protocol_id text NOT NULL,
    supplier text,
    product_code text NOT NULL,
    product_name text,
    expected_qty numeric,
    received_qty numeric,
    status text NOT NULL, -- pending, in_progress or done
    created_at timestamp NOT NULL
);
CREATE INDEX inbound_tasks_by_protocol ON inbound_tasks (branch_id, protocol_id);

CREATE TABLE stock_daily_summary (
    branch_id text NOT NULL,
    summary_date date NOT NULL,
    product_code text NOT NULL,
    product_name text,
    on_hand_qty numeric,
    reserved_qty numeric,
    stock_value numeric(14, 2),
    PRIMARY KEY (branch_id, summary_date, product_code)
);

CREATE TABLE picking_orders (
    branch_id text NOT NULL,
    order_id text NOT NULL,
    status text NOT NULL, -- pending, in_progress or done
    due_at timestamp,
    created_at timestamp NOT NULL,
    PRIMARY KEY (branch_id, order_id)
);

CREATE TABLE orders (
    branch_id text NOT NULL,
    order_id text NOT NULL,
    customer text,
    amount numeric(14, 2),
    created_at timestamp NOT NULL,
    billed_at timestamp,
    shipped_at timestamp,
    cancelled_at timestamp,
    PRIMARY KEY (branch_id, order_id)
);
CREATE INDEX orders_by_billing ON orders (branch_id, billed_at);

-- Optional. Only the `analises` pack reads it, for sales by product and salesperson.
CREATE TABLE order_items (
    branch_id text NOT NULL,
    order_id text NOT NULL,
    line_number integer NOT NULL,
    product_code text NOT NULL,
    product_name text,
    seller_id text,
    seller text,
    quantity numeric,
    amount numeric(14, 2), -- of the whole line
    PRIMARY KEY (branch_id, order_id, line_number)
);
