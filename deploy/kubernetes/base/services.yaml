# The ready replicas, for clients to balance over.
apiVersion: v1
kind: Service
metadata:
  name: potluck
spec:
  clusterIP: None
  selector: { app.kubernetes.io/component: server }
  ports:
    - { name: grpc, port: 50051 }
    - { name: http, port: 9464 }
---
# Every replica, ready or not, for Prometheus and for calls to one by name.
apiVersion: v1
kind: Service
metadata:
  name: potluck-pods
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/component: server }
  ports:
    - { name: grpc, port: 50051 }
    - { name: http, port: 9464 }
