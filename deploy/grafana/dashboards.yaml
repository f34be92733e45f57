apiVersion: 1
providers:
  - name: potluck
    options: { path: /dashboards }
