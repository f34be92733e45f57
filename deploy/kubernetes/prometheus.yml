# For a Prometheus in the cluster. Replace `default` with Potluck's namespace.
scrape_configs:
  - job_name: potluck
    dns_sd_configs:
      - { names: [potluck-pods.default.svc.cluster.local], type: A, port: 9464 }
    scheme: https
    tls_config: { ca_file: /etc/prometheus/potluck-ca.pem, server_name: potluck }
    authorization: { credentials_file: /etc/prometheus/potluck.token }
