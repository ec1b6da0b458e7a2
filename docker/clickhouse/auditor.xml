<clickhouse>
  <profiles>
    <auditor>
      <readonly>2</readonly>
    </auditor>
  </profiles>
  <users>
    <auditor>
      <password from_env="CLICKHOUSE_PASSWORD"/>
      <profile>auditor</profile>
      <networks>
        <ip>::/0</ip>
      </networks>
    </auditor>
  </users>
</clickhouse>
