<clickhouse>
  <zookeeper><node><host>keeper</host><port>9181</port></node></zookeeper>
  <macros><shard>1</shard><replica from_env="HOSTNAME"/></macros>
  <remote_servers replace="replace">
    <pair>
      <shard>
        <internal_replication>true</internal_replication>
        <replica><host>first</host><port>9000</port></replica>
        <replica><host>second</host><port>9000</port></replica>
      </shard>
    </pair>
  </remote_servers>
</clickhouse>
