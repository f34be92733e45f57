# promtool test rules alerts_test.yml. In each case all is well for a minute or two, and then is not.
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - { series: 'up{job="potluck"}', values: 1 1 0x70 }
    alert_rule_test:
      - { alertname: PotluckDown, eval_time: 3m }
      - alertname: PotluckDown
        eval_time: 60m
        exp_alerts:
          - exp_labels: { severity: critical, job: potluck }
            exp_annotations: { summary: "Prometheus cannot reach the server." }
  - interval: 1m
    input_series:
      - { series: 'potluck_ready', values: 1 1 0x70 }
    alert_rule_test:
      - { alertname: PotluckNotReady, eval_time: 6m }
      - alertname: PotluckNotReady
        eval_time: 60m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: "The server has no version, or has not caught up with the event log." }
  - interval: 1m
    input_series:
      - { series: 'potluck_calls_total{code="DATA_LOSS"}', values: 0 0 0+1x70 }
      - { series: 'potluck_calls_total{code="INVALID_ARGUMENT"}', values: 0+99x72 }
    alert_rule_test:
      - { alertname: PotluckFailing, eval_time: 3m }
      - alertname: PotluckFailing
        eval_time: 60m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: "Calls fail because of the store or its disk." }
  - interval: 1m
    input_series:
      - { series: 'potluck_shed_calls_total', values: 0 0 0+5x70 }
    alert_rule_test:
      - { alertname: PotluckShedding, eval_time: 11m }
      - alertname: PotluckShedding
        eval_time: 60m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "The server is turning calls away." }
  - interval: 1m
    input_series:
      - { series: 'potluck_call_wait_seconds_bucket{method="RecommendForGroup",le="0.1"}', values: 0 10 20+5x70 }
      - { series: 'potluck_call_wait_seconds_bucket{method="RecommendForGroup",le="1"}', values: 0+10x72 }
      - { series: 'potluck_call_wait_seconds_bucket{method="RecommendForGroup",le="+Inf"}', values: 0+10x72 }
    alert_rule_test:
      - { alertname: PotluckSlow, eval_time: 11m }
      - alertname: PotluckSlow
        eval_time: 60m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Requests wait over 100 ms for a worker." }
  - interval: 1m
    input_series:
      - { series: 'potluck_fallbacks_total', values: 0 0 0+9x70 }
      - { series: 'potluck_group_size_count', values: 0+10x72 }
    alert_rule_test:
      - { alertname: PotluckFallingBack, eval_time: 16m }
      - alertname: PotluckFallingBack
        eval_time: 60m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Most groups have no known member." }
  - interval: 1m
    input_series:
      - { series: 'potluck_model_refused', values: 0 0 1x70 }
    alert_rule_test:
      - { alertname: PotluckVersionRefused, eval_time: 11m }
      - alertname: PotluckVersionRefused
        eval_time: 60m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "The store asks for a version that the server cannot load." }
  - interval: 1m
    input_series:
      - { series: 'potluck_model_age_seconds', values: 259100+60x72 }
      - { series: 'potluck_model_age_seconds{model="trial"}', values: 999999x72 }
    alert_rule_test:
      - { alertname: PotluckVersionOld, eval_time: 11m }
      - alertname: PotluckVersionOld
        eval_time: 60m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "The active version is over three days old." }
  - interval: 1m
    input_series:
      - { series: 'potluck_training_success', values: 1 1 0x70 }
    alert_rule_test:
      - { alertname: PotluckTrainingFailed, eval_time: 2m }
      - alertname: PotluckTrainingFailed
        eval_time: 60m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "The last training run failed, or its version was not good enough." }
  - interval: 1m
    input_series:
      - { series: 'potluck_disk_free_bytes', values: 9000000000 9000000000 4000000000x70 }
      - { series: 'potluck_disk_used_bytes', values: 2000000000x72 }
    alert_rule_test:
      - { alertname: PotluckDiskLow, eval_time: 11m }
      - alertname: PotluckDiskLow
        eval_time: 60m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "The store may soon lack room to rewrite itself." }
  - interval: 1m
    input_series:
      - { series: 'potluck_credentials_stale', values: 0 0 1x70 }
    alert_rule_test:
      - { alertname: PotluckCredentialsStale, eval_time: 6m }
      - alertname: PotluckCredentialsStale
        eval_time: 60m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "A changed certificate or token file cannot be used." }
  - interval: 1m
    input_series:
      - { series: 'potluck_certificate_expiry_timestamp_seconds', values: 1209700x72 }
    alert_rule_test:
      - { alertname: PotluckCertificateExpiring, eval_time: 11m }
      - alertname: PotluckCertificateExpiring
        eval_time: 60m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "The certificate expires within two weeks." }
  - interval: 1m
    input_series:
      - { series: 'potluck_live_data_stale', values: 0 1 0 1x70 }
    alert_rule_test:
      - { alertname: PotluckLiveDataStale, eval_time: 4m }
      - alertname: PotluckLiveDataStale
        eval_time: 60m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: "Changes made elsewhere do not reach this server." }
  - interval: 1m
    input_series:
      - { series: 'potluck_event_log_backlog_messages', values: 0 9000x3 0 2000x70 }
    alert_rule_test:
      - { alertname: PotluckReplicaBehind, eval_time: 10m }
      - alertname: PotluckReplicaBehind
        eval_time: 60m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "The replica applies the event log more slowly than it grows." }
