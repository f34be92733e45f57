apiVersion: batch/v1
kind: CronJob
metadata:
  name: potluck-retrain
spec:
  schedule: 0 3 * * *
  concurrencyPolicy: Forbid # A store's locks do not reach across machines.
  jobTemplate:
    spec:
      backoffLimit: 0 # Bad data, or a worse model, would fail again.
      activeDeadlineSeconds: 21600
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          securityContext: { runAsNonRoot: true, runAsUser: 999, fsGroup: 999, seccompProfile: { type: RuntimeDefault } }
          containers:
            - name: train
              image: potluck
              args:
                - train
                - /tables
                - --store=/store
                - --threads=$(CORES)
                - --events-from=potluck-0.potluck-pods:50051 # Before the first version, none is ready.
                - --tls-ca=/secrets/operator/ca.pem
                - --token-file=/secrets/operator/operator.token
              env:
                - name: CORES
                  valueFrom: { resourceFieldRef: { resource: limits.cpu } }
              resources:
                limits: { cpu: 4, memory: 8Gi }
              securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: [ALL] } }
              volumeMounts:
                - { name: store, mountPath: /store }
                - { name: models, mountPath: /store/models }
                - { name: tables, mountPath: /tables, readOnly: true }
                - { name: operator-secrets, mountPath: /secrets/operator, readOnly: true }
          volumes:
            - { name: store, emptyDir: {} }
            - { name: operator-secrets, secret: { secretName: potluck-operator } }
