servers:
  - name: clickhouse
    url: http://clickhouse:8123
    user: auditor
    password: {env: CLICKHOUSE_PASSWORD}
interval: 15s
kafka:
  brokers:
    - servers: [kafka:9092]
web:
  listen: 0.0.0.0
  # compose.yaml publishes the port on loopback only.
  allow-unauthenticated: true
