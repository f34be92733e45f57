# Not for use alone: an overlay says what the volumes `models`, `backups` and `tables` are.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [servers.yaml, services.yaml, scaling.yaml, retrain.yaml, backup.yaml]
labels:
  - pairs: { app.kubernetes.io/name: potluck }
    includeSelectors: true
