apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: potluck-models
spec:
  accessModes: [ReadWriteMany]
  resources: { requests: { storage: 20Gi } }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: potluck-backups
spec:
  accessModes: [ReadWriteMany]
  resources: { requests: { storage: 20Gi } }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: potluck-tables
spec:
  accessModes: [ReadWriteMany]
  resources: { requests: { storage: 10Gi } }
