apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: potluck
spec:
  serviceName: potluck-pods
  # The autoscaler sets the number. Replicas do not depend on each other.
  podManagementPolicy: Parallel
  # A disk that is left behind would miss later deletions.
  persistentVolumeClaimRetentionPolicy: { whenScaled: Delete, whenDeleted: Retain }
  selector:
    matchLabels: { app.kubernetes.io/component: server }
  template:
    metadata:
      labels: { app.kubernetes.io/component: server }
    spec:
      automountServiceAccountToken: false
      securityContext: { runAsNonRoot: true, runAsUser: 999, fsGroup: 999, seccompProfile: { type: RuntimeDefault } }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: potluck, app.kubernetes.io/component: server }
      containers:
        - name: server
          image: potluck
          args:
            - serve
            - --store=/store
            - --catch-up-from=/backups/latest.backup
            - --tls-cert=/secrets/server/server.pem
            - --tls-key=/secrets/server/server.key
            - --tokens=/secrets/server/tokens
            - --event-log-ca=/secrets/event-log/nats-ca.pem
          env:
            - name: POTLUCK_SERVE_EVENT_LOG
              valueFrom: { secretKeyRef: { name: potluck-event-log, key: nats-urls } }
            - name: POTLUCK_SERVE_THREADS # Or it would count the node's cores.
              valueFrom: { resourceFieldRef: { resource: requests.cpu } }
          ports:
            - { name: grpc, containerPort: 50051 }
            - { name: http, containerPort: 9464 }
          # It listens once the version is loaded, and catches up with the event log after that.
          startupProbe:
            httpGet: { path: /healthz, port: http, scheme: HTTPS }
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: { path: /healthz, port: http, scheme: HTTPS }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: http, scheme: HTTPS }
            periodSeconds: 2
            timeoutSeconds: 2
          lifecycle:
            preStop: { sleep: { seconds: 5 } } # While the pod leaves DNS.
          resources:
            requests: { cpu: 2, memory: 3Gi }
            limits: { cpu: 3, memory: 3Gi } # The third core is for swaps and events.
          securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: [ALL] } }
          volumeMounts:
            - { name: store, mountPath: /store }
            - { name: models, mountPath: /store/models }
            - { name: backups, mountPath: /backups, readOnly: true }
            - { name: server-secrets, mountPath: /secrets/server, readOnly: true }
            - { name: event-log-secrets, mountPath: /secrets/event-log, readOnly: true }
      volumes:
        - { name: server-secrets, secret: { secretName: potluck-server } }
        - { name: event-log-secrets, secret: { secretName: potluck-event-log } }
  volumeClaimTemplates:
    - metadata: { name: store }
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: 20Gi } }
