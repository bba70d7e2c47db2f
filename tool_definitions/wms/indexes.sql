-- What a large PostgreSQL warehouse wants, beyond schema.sql. docs/design/performance.md has the effect.

CREATE INDEX orders_by_creation ON orders (branch_id, created_at);
CREATE INDEX orders_by_shipping ON orders (branch_id, shipped_at);
CREATE INDEX orders_by_cancellation ON orders (branch_id, cancelled_at);
CREATE INDEX picking_orders_by_creation ON picking_orders (branch_id, created_at);
CREATE INDEX picking_orders_open ON picking_orders (branch_id) WHERE status <> 'done';
CREATE INDEX inbound_tasks_by_creation ON inbound_tasks (branch_id, created_at);
CREATE INDEX inbound_tasks_open ON inbound_tasks (branch_id) WHERE status <> 'done';
