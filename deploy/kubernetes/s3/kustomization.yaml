apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]
configMapGenerator:
  - { name: potluck-bucket-script, files: [bucket.sh] }
patches:
  - path: servers.yaml
  - { path: retrain.yaml, target: { kind: CronJob, name: potluck-retrain } }
  - { path: backup.yaml, target: { kind: CronJob, name: potluck-backup } }
