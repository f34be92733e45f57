global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

# Training's metrics come from the node exporter's textfile collector, in whatever job scrapes that.
scrape_configs:
  - job_name: potluck
    static_configs:
      - targets: ["127.0.0.1:9464"]
    # For a server with TLS and tokens:
    # scheme: https
    # tls_config: { ca_file: /etc/prometheus/potluck-ca.pem }
    # authorization: { credentials_file: /etc/prometheus/potluck.token }
