apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: potluck
spec:
  template:
    spec:
      volumes:
        - { name: models, persistentVolumeClaim: { claimName: potluck-models } }
        - { name: backups, persistentVolumeClaim: { claimName: potluck-backups } }
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: potluck-retrain
spec:
  jobTemplate:
    spec:
      template:
        spec:
          volumes:
            - { name: models, persistentVolumeClaim: { claimName: potluck-models } }
            - { name: tables, persistentVolumeClaim: { claimName: potluck-tables } }
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: potluck-backup
spec:
  jobTemplate:
    spec:
      template:
        spec:
          volumes:
            - { name: backups, persistentVolumeClaim: { claimName: potluck-backups } }
