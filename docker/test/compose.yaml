# Stock servers for the tests: Keeper, two replicas of one shard, and a load balancer. Start it with ./run.
name: mvwatch-test

x-replica: &replica
  image: clickhouse/clickhouse-server:${CLICKHOUSE_VERSION:-26.3}
  environment:
    # The tests log in as the default user, without a password. The ports are published on loopback only.
    CLICKHOUSE_SKIP_USER_SETUP: 1
  volumes: ['./replica.xml:/etc/clickhouse-server/config.d/replica.xml:ro']
  depends_on: [keeper]
  healthcheck:
    test: clickhouse-client --query "SELECT count() FROM system.zookeeper WHERE path = '/'"
    interval: 2s
    retries: 60

services:
  keeper:
    image: clickhouse/clickhouse-keeper:${CLICKHOUSE_VERSION:-26.3}
    volumes: ['./keeper.xml:/etc/clickhouse-keeper/keeper_config.xml:ro']

  first:
    <<: *replica
    hostname: first
    ports: ['127.0.0.1:18123:8123']

  second:
    <<: *replica
    hostname: second

  balancer:
    image: haproxy:3.0
    ports: ['127.0.0.1:18124:8123']
    volumes: ['./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro']
    depends_on:
      first: {condition: service_healthy}
      second: {condition: service_healthy}
