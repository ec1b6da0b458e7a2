# A stack to try mvwatch with. Its ports are published on loopback only.
#   CLICKHOUSE_PASSWORD=choose-one docker compose -f docker/compose.yaml up --build
name: mvwatch

services:
  clickhouse:
    image: clickhouse/clickhouse-server:26.3
    environment:
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?choose a password for ClickHouse}
    ports: ['127.0.0.1:8123:8123']
    volumes:
      - ./clickhouse/auditor.xml:/etc/clickhouse-server/users.d/auditor.xml:ro
      - ./clickhouse/clicks.sql:/docker-entrypoint-initdb.d/clicks.sql:ro
      - clickhouse:/var/lib/clickhouse
    depends_on:
      topic: {condition: service_completed_successfully}

  kafka:
    image: apache/kafka:4.1.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1

  # ClickHouse's consumers do not create the topic that they read.
  topic:
    image: apache/kafka:4.1.0
    command: /opt/kafka/bin/kafka-topics.sh --bootstrap-server kafka:9092 --create --if-not-exists --topic clicks
    depends_on: [kafka]

  mvwatch:
    build: {context: .., dockerfile: docker/Dockerfile}
    environment:
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD}
    ports: ['127.0.0.1:9364:9364']
    volumes:
      - ./mvwatch.yaml:/etc/mvwatch/mvwatch.yaml:ro
      - mvwatch:/var/lib/mvwatch
    depends_on: [clickhouse]

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ['127.0.0.1:9090:9090']
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../rules:/etc/rules:ro

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: 'true'
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/dashboards/mvwatch.json
    ports: ['127.0.0.1:3000:3000']
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/prometheus.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/mvwatch.yaml:ro
      - ../rules/grafana-dashboard.json:/etc/dashboards/mvwatch.json:ro

volumes:
  clickhouse:
  mvwatch:
