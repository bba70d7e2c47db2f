# Examples. `runbook` names a section of docs/guides/run/runbook.md.
groups:
  - name: guarita
    rules:
      - alert: GuaritaDown
        expr: up{job="guarita"} == 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} does not answer"
          runbook: a-process-or-a-store-is-down

      - alert: GuaritaDatabaseDown
        expr: min(guarita_database_up) == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: PostgreSQL does not answer
          runbook: a-process-or-a-store-is-down

      - alert: GuaritaRedisDown
        expr: min(guarita_redis_up) == 0
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: Redis does not answer
          runbook: a-process-or-a-store-is-down

      - alert: GuaritaLogLinesDropped
        expr: |
          increase(guarita_log_lines_dropped_total[10m]) > 0
            or increase(guarita_worker_log_lines_dropped_total[10m]) > 0
        labels: {severity: ticket}
        annotations:
          summary: Log lines are being dropped
          runbook: log-lines-are-dropped

      - alert: GuaritaNoWorkers
        expr: max(guarita_workers) == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: No worker is alive
          runbook: the-queue-is-growing

      - alert: GuaritaQueueGrowing
        expr: max by (tenant, queue) (guarita_queue_age_seconds) > 120
        for: 3m
        labels: {severity: page}
        annotations:
          summary: "The {{ $labels.queue }} of {{ $labels.tenant }} is over two minutes behind"
          runbook: the-queue-is-growing

      - alert: GuaritaTokenExpired
        expr: max by (tenant) (guarita_queue_errors{state="retrying", reason=~"0|190|no_access_token"}) > 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "Meta refuses the token of {{ $labels.tenant }}"
          runbook: a-token-has-expired

      - alert: GuaritaMessagesFailing
        # The second line is for a series that did not exist before.
        expr: |
          max by (tenant, queue, reason) (
            guarita_queue_errors{state="failed"} > guarita_queue_errors{state="failed"} offset 15m
            or (guarita_queue_errors{state="failed"} unless guarita_queue_errors offset 15m)
          )
        labels: {severity: ticket}
        annotations:
          summary: "New failures in the {{ $labels.queue }} of {{ $labels.tenant }}: {{ $labels.reason }}"
          runbook: messages-or-calls-fail

      - alert: GuaritaEdgeOffline
        expr: max by (tenant) (guarita_edge_agents) == 0
        for: 3m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.tenant }} has no edge agent"
          runbook: an-edge-agent-is-offline

      - alert: GuaritaCallsFailing
        expr: |
          sum by (tenant) (rate(guarita_calls_total{result=~"SOURCE_(FAILED|TIMEOUT|UNAVAILABLE)|AGENT_BUSY|INTERNAL"}[10m]))
            / sum by (tenant) (rate(guarita_calls_total{pack!=""}[10m])) > 0.2
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "Over a fifth of the calls of {{ $labels.tenant }} fail"
          runbook: messages-or-calls-fail

      - alert: GuaritaWebhooksSlow
        expr: |
          1 - sum(rate(guarita_webhook_seconds_bucket{le=~"1|1.0"}[10m]))
            / sum(rate(guarita_webhook_seconds_count[10m])) > 0.01
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: Over 1% of Meta's deliveries take more than a second
          runbook: a-process-or-a-store-is-down
