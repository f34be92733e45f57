apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: potluck
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: StatefulSet, name: potluck }
  minReplicas: 3
  maxReplicas: 20
  metrics:
    - type: ContainerResource
      containerResource:
        container: server
        name: cpu
        target: { type: Utilization, averageUtilization: 50 }
  behavior:
    scaleDown: { stabilizationWindowSeconds: 1800 } # A new replica has to catch up first.
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: potluck
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/component: server }
