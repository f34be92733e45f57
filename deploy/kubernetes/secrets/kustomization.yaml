# docs/kubernetes.md says what each file holds. Put them beside this one; git ignores them.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
generatorOptions:
  disableNameSuffixHash: true # Servers take up new certificates and tokens without a restart.
secretGenerator:
  - { name: potluck-server, files: [server.pem, server.key, tokens] }
  - { name: potluck-operator, files: [ca.pem, operator.token] }
  - { name: potluck-event-log, files: [nats-urls, nats-ca.pem] }
  - { name: potluck-bucket, envs: [bucket.env] }
