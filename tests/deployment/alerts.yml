# For `promtool test rules`.
rule_files: [../../deploy/prometheus/alerts.yml]

tests:
  - name: all is well
    interval: 1m
    input_series:
      - {series: 'up{job="guarita"}', values: 1x60}
      - {series: guarita_database_up, values: 1x60}
      - {series: guarita_redis_up, values: 1x60}
      - {series: guarita_workers, values: 2x60}
      - {series: 'guarita_queue_age_seconds{tenant="a",queue="inbox"}', values: 3x60}
      - {series: 'guarita_queue_errors{tenant="a",state="failed",reason="131026"}', values: 4x60}
      - {series: 'guarita_edge_agents{tenant="a"}', values: 1x60}
      - {series: 'guarita_calls_total{tenant="a",pack="wms",result="ok"}', values: 0+9x60}
      - {series: 'guarita_calls_total{tenant="a",pack="wms",result="SOURCE_FAILED"}', values: 0+1x60}
      - {series: 'guarita_webhook_seconds_bucket{le="1.0"}', values: 0+9x60}
      - {series: guarita_webhook_seconds_count, values: 0+9x60}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 30m, exp_samples: []}

  - name: nothing is
    interval: 1m
    input_series:
      - {series: 'up{job="guarita"}', values: 0x60}
      - {series: guarita_database_up, values: 0x60}
      - {series: guarita_redis_up, values: 0x60}
      - {series: guarita_workers, values: 0x60}
      - {series: 'guarita_queue_age_seconds{tenant="a",queue="inbox"}', values: 0+60x60}
      - {series: 'guarita_queue_errors{tenant="a",state="retrying",reason="190"}', values: 1x60}
      - {series: 'guarita_queue_errors{tenant="a",state="failed",reason="old"}', values: 0+1x60}
      - {series: 'guarita_queue_errors{tenant="a",state="failed",reason="new"}', values: _x25 1x35}
      - {series: 'guarita_edge_agents{tenant="a"}', values: 0x60}
      - {series: 'guarita_calls_total{tenant="a",pack="wms",result="SOURCE_FAILED"}', values: 0+1x60}
      - {series: 'guarita_webhook_seconds_bucket{le="1.0"}', values: 0+8x60}
      - {series: guarita_webhook_seconds_count, values: 0+9x60}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="GuaritaDown"}', value: 1}
          - {labels: '{alertname="GuaritaDatabaseDown"}', value: 1}
          - {labels: '{alertname="GuaritaRedisDown"}', value: 1}
          - {labels: '{alertname="GuaritaNoWorkers"}', value: 1}
          - {labels: '{alertname="GuaritaQueueGrowing"}', value: 1}
          - {labels: '{alertname="GuaritaTokenExpired"}', value: 1}
          - {labels: '{alertname="GuaritaMessagesFailing"}', value: 2}
          - {labels: '{alertname="GuaritaEdgeOffline"}', value: 1}
          - {labels: '{alertname="GuaritaCallsFailing"}', value: 1}
          - {labels: '{alertname="GuaritaWebhooksSlow"}', value: 1}
