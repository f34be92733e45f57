# docs/alerts.md says what to do about each.
groups:
  - name: potluck
    rules:
      - alert: PotluckDown
        expr: up{job="potluck"} == 0
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "Prometheus cannot reach the server." }
      - alert: PotluckNotReady
        expr: potluck_ready == 0
        for: 5m
        labels: { severity: critical }
        annotations: { summary: "The server has no version, or has not caught up with the event log." }
      - alert: PotluckFailing
        expr: sum by (instance) (rate(potluck_calls_total{code=~"INTERNAL|DATA_LOSS|RESOURCE_EXHAUSTED"}[5m])) > 0
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "Calls fail because of the store or its disk." }
      - alert: PotluckShedding
        expr: sum by (instance) (rate(potluck_shed_calls_total[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "The server is turning calls away." }
      - alert: PotluckSlow
        expr: histogram_quantile(0.99, sum by (instance, le) (rate(potluck_call_wait_seconds_bucket{method="RecommendForGroup"}[5m]))) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "Requests wait over 100 ms for a worker." }
      - alert: PotluckFallingBack
        expr: rate(potluck_fallbacks_total[10m]) / rate(potluck_group_size_count[10m]) > 0.5
        for: 15m
        labels: { severity: warning }
        annotations: { summary: "Most groups have no known member." }
      - alert: PotluckVersionRefused
        expr: potluck_model_refused > 0
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "The store asks for a version that the server cannot load." }
      - alert: PotluckVersionOld
        expr: potluck_model_age_seconds{model=""} > 259200
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "The active version is over three days old." }
      - alert: PotluckLiveDataStale
        expr: potluck_live_data_stale == 1
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "Changes made elsewhere do not reach this server." }
      - alert: PotluckReplicaBehind
        expr: min_over_time(potluck_event_log_backlog_messages[5m]) > 1000
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "The replica applies the event log more slowly than it grows." }
      - alert: PotluckTrainingFailed
        expr: potluck_training_success == 0
        for: 1m
        labels: { severity: warning }
        annotations: { summary: "The last training run failed, or its version was not good enough." }
      - alert: PotluckDiskLow
        expr: min by (instance) (potluck_disk_free_bytes) - 2 * sum by (instance) (potluck_disk_used_bytes) < 1e9
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "The store may soon lack room to rewrite itself." }
      - alert: PotluckCredentialsStale
        expr: potluck_credentials_stale == 1
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "A changed certificate or token file cannot be used." }
      - alert: PotluckCertificateExpiring
        expr: potluck_certificate_expiry_timestamp_seconds - time() < 1209600
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "The certificate expires within two weeks." }
