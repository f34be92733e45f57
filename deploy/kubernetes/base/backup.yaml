apiVersion: batch/v1
kind: CronJob
metadata:
  name: potluck-backup
spec:
  schedule: 0 2 * * *
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      activeDeadlineSeconds: 21600
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          securityContext: { runAsNonRoot: true, runAsUser: 999, fsGroup: 999, seccompProfile: { type: RuntimeDefault } }
          containers:
            - name: backup
              image: potluck
              command: [sh, -ec]
              # The log is trimmed only to the backup before, which every replica can already reach.
              args:
                - |
                  cd /backups
                  rm -f next.backup*
                  potluck events backup next.backup --server potluck-0.potluck-pods:50051 \
                    --tls-ca /secrets/operator/ca.pem --token-file /secrets/operator/operator.token
                  [ ! -e latest.backup ] || potluck events trim latest.backup \
                    --event-log "$EVENT_LOG" --event-log-ca /secrets/event-log/nats-ca.pem
                  mv next.backup latest.backup
              env:
                - name: EVENT_LOG
                  valueFrom: { secretKeyRef: { name: potluck-event-log, key: nats-urls } }
              resources:
                limits: { cpu: 1, memory: 512Mi }
              securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: [ALL] } }
              volumeMounts:
                - { name: backups, mountPath: /backups }
                - { name: operator-secrets, mountPath: /secrets/operator, readOnly: true }
                - { name: event-log-secrets, mountPath: /secrets/event-log, readOnly: true }
          volumes:
            - { name: operator-secrets, secret: { secretName: potluck-operator } }
            - { name: event-log-secrets, secret: { secretName: potluck-event-log } }
