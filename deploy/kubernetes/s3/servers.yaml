apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: potluck
spec:
  template:
    spec:
      initContainers:
        # The server has to see any backup from its start: it shows that there should be a stream.
        - &rclone
          name: pull
          image: rclone/rclone:1.73.3
          command: [sh, /script/bucket.sh, pull, /models, /backups]
          envFrom: [{ secretRef: { name: potluck-bucket } }]
          resources:
            requests: { cpu: 50m, memory: 256Mi }
            limits: { cpu: 1, memory: 256Mi }
          securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: [ALL] } }
          volumeMounts:
            - { name: script, mountPath: /script }
            - { name: models, mountPath: /models }
            - { name: backups, mountPath: /backups }
        - <<: *rclone
          name: follow
          command: [sh, /script/bucket.sh, follow, /models, /backups]
          restartPolicy: Always
      containers:
        - name: server
          volumeMounts:
            - { name: store, mountPath: /store }
            # A change to this copy would reach one replica, until the next sync undid it.
            - { name: models, mountPath: /store/models, readOnly: true }
      volumes:
        - { name: script, configMap: { name: potluck-bucket-script } }
        - { name: models, emptyDir: {} }
        - { name: backups, emptyDir: {} }
