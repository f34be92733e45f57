# The job's own container runs between a pull and a push.
- op: add
  path: /spec/jobTemplate/spec/template/spec/initContainers
  value:
    - &rclone
      name: pull
      image: rclone/rclone:1.73.3
      command: [sh, /script/bucket.sh, pull, /backups]
      envFrom: [{ secretRef: { name: potluck-bucket } }]
      resources:
        limits: { cpu: 1, memory: 256Mi }
      securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: [ALL] } }
      volumeMounts:
        - { name: script, mountPath: /script }
        - { name: backups, mountPath: /backups }
- op: move
  from: /spec/jobTemplate/spec/template/spec/containers/0
  path: /spec/jobTemplate/spec/template/spec/initContainers/-
- op: add
  path: /spec/jobTemplate/spec/template/spec/containers/-
  value:
    <<: *rclone
    name: push
    command: [sh, /script/bucket.sh, push, /backups]
- { op: add, path: /spec/jobTemplate/spec/template/spec/volumes/-, value: { name: script, configMap: { name: potluck-bucket-script } } }
- { op: add, path: /spec/jobTemplate/spec/template/spec/volumes/-, value: { name: backups, emptyDir: {} } }
