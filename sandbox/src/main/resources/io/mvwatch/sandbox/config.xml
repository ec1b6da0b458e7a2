<clickhouse>
  <users_config>users.xml</users_config>
  <!-- A stock server's size. With chDB's two threads, a mutation of a few parts sleeps for about a second. -->
  <background_pool_size>16</background_pool_size>
  <merge_tree>
    <!-- Spares each tiny part a megabyte of buffer for each column. -->
    <min_columns_to_activate_adaptive_write_buffer>1</min_columns_to_activate_adaptive_write_buffer>
  </merge_tree>
</clickhouse>
