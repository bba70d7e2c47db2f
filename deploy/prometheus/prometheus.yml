# For a Prometheus on the compose network, guarita_default. For `guarita up`, list its one port.
rule_files: [alerts.yml]

scrape_configs:
  - job_name: guarita
    scrape_interval: 15s
    authorization:
      # Holds METRICS_TOKEN.
      credentials_file: /etc/prometheus/guarita-token
    static_configs:
      - targets: ["server:3000", "ingress:3000"]
