# A trial on one machine: every port is published on loopback only, and nothing needs a password.
#   docker compose -f deploy/compose.yaml up -d
#   docker compose -f deploy/compose.yaml run --rm -v "$PWD/DATA:/data:ro" potluck train /data --store /store

services:
  potluck:
    build: { context: .., dockerfile: deploy/Dockerfile }
    command: [serve, --insecure]
    ports: ["127.0.0.1:50051:50051", "127.0.0.1:9464:9464"]
    volumes: ["store:/store"]
    read_only: true
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v2.53.0
    network_mode: service:potluck # So that the scrape config's 127.0.0.1 holds here too.
    volumes: ["./prometheus:/etc/prometheus:ro"]

  grafana:
    image: grafana/grafana:11.1.0
    environment: { GF_AUTH_ANONYMOUS_ENABLED: "true", GF_AUTH_DISABLE_LOGIN_FORM: "true", GF_AUTH_BASIC_ENABLED: "false" }
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/dashboard.json:/dashboards/potluck.json:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/potluck.yaml:ro
      - ./grafana/datasources.yaml:/etc/grafana/provisioning/datasources/potluck.yaml:ro

volumes:
  store:
