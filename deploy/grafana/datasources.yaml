apiVersion: 1
datasources:
  - { name: Prometheus, type: prometheus, url: "http://potluck:9090", isDefault: true }
