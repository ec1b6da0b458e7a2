# Only the URL is required. The other settings that are not commented out show their defaults.
# docs/configuration.md describes each one, and grants.sql creates the user.

url: http://localhost:8123
user: default
#password: {env: CLICKHOUSE_PASSWORD}   # or {file: /run/secrets/clickhouse}
#tls: {authority: ca.pem}               # for an https:// URL with a private certificate

# For several servers, or a cluster, use this in place of the settings above.
#servers:
#  - name: analytics
#    nodes: [https://shard-1.example.com:8443, https://shard-2.example.com:8443]
#    user: mvwatch
#    password: {env: ANALYTICS_PASSWORD}
#  - name: logs
#    url: http://logs.example.com:8123
#    cluster: main

include: ['*']                          # database.view, or a database; * stands for any text
exclude: []

interval: 1m
#hours: {days: [mon, tue, wed, thu, fri], from: '08:00', to: '18:00', time-zone: Europe/Berlin}
#data-dir: /var/lib/mvwatch
retention: 90d
hide-row-values: false                  # keep the data itself out of pages, reports and the store

audit:
  budget: 1000000                       # source rows compared key by key, for each target in one round
  totals-time: 2m                       # how long the totals of one target may take in one round
  daily-share: 0.01                     # of unchanged history, compared key by key again each day
  method: auto                          # auto, replay or server
  settle-time: 2s                       # how long a difference must last
  query-time: 2m
  query-memory: 4GiB
  query-threads: 4

kafka:
  stall-after: 5m
  lag-messages: 100000
#  brokers:                             # mvwatch contacts no broker that is not listed here
#    - servers: [kafka-1.example.com:9093]
#      properties:
#        security.protocol: SASL_SSL
#        sasl.mechanism: SCRAM-SHA-512
#        sasl.jaas.config: {env: KAFKA_JAAS_CONFIG}

refresh:
  grace: 2m

#views:
#  - match: shop
#    labels: {team: checkout}
#  - match: [shop.daily_*]
#    since: 2026-01-01                  # older history was never meant to be there
#    tolerance: 1e-6
#    trust-source: true                 # also offer repairs that remove or overwrite rows
#    ignore: [stale-join]
#  - match: shop.revenue_mv
#    accept:                            # a known difference; a larger one, or one elsewhere, still alerts
#      - {code: missing-rows, from: 2026-01-03, to: 2026-01-04, rows: 200, reason: The raw rows are gone}

web:
  listen: 127.0.0.1                     # any other address needs credentials
  port: 9364
#  user: ops
#  password: {env: MVWATCH_WEB_PASSWORD}
#  external-url: https://tools.example.com/mvwatch

blind-after: 5m                         # when receivers hear that a server cannot be read
#receivers:
#  - name: checkout-channel
#    slack: {url: {env: SLACK_WEBHOOK_URL}}
#    labels: {team: checkout}
#    proxy: http://proxy.example.com:3128
#  - name: pager
#    webhook: {url: https://alerts.example.com/mvwatch, token: {env: PAGER_TOKEN}}
#    severity: critical
#  - name: data-team
#    email:
#      host: smtp.example.com
#      user: mvwatch
#      password: {env: SMTP_PASSWORD}
#      from: mvwatch@example.com
#      to: [data@example.com]
#      row-values: false                # true puts example rows into the attached report

#reports:
#  - name: weekly
#    cron: 0 8 * * MON
#    time-zone: Europe/Berlin
#    receivers: [data-team]
