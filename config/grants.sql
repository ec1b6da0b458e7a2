-- A user for mvwatch. Choose a password, and repeat the first GRANT for each database
-- that holds a view, a source, a target, a joined table or a dictionary.
-- Where a grant is missing, the report names it. See docs/production.md.

-- readonly = 2 forbids writes, and still lets mvwatch limit the time and memory of its own queries.
CREATE USER mvwatch IDENTIFIED BY 'choose a password' SETTINGS readonly = 2;

GRANT SELECT, dictGet ON shop.* TO mvwatch;

-- The names of all tables, not their rows. Without it ClickHouse hides every Kafka consumer,
-- and the views of other databases that write the same targets.
GRANT SHOW TABLES ON *.* TO mvwatch;

-- To tell what changed, and whether a table has settled.
GRANT SELECT ON system.parts TO mvwatch;
GRANT SELECT ON system.mutations TO mvwatch;
GRANT SELECT ON system.processes TO mvwatch;

-- Each of these serves one check. Without it that check is left out.
GRANT SELECT ON system.detached_tables TO mvwatch;
GRANT SELECT ON system.dictionaries TO mvwatch;
GRANT SELECT ON system.view_refreshes TO mvwatch;
GRANT SELECT ON system.kafka_consumers TO mvwatch;
GRANT SELECT ON system.macros TO mvwatch;
GRANT SELECT ON system.query_views_log TO mvwatch;
GRANT SELECT ON system.query_log TO mvwatch;
GRANT SELECT ON system.disks TO mvwatch;

-- To pause data audits while the server is busy.
GRANT SELECT ON system.metrics TO mvwatch;

-- For clusters.
GRANT SELECT ON system.clusters TO mvwatch;
GRANT SELECT ON system.replicas TO mvwatch;
GRANT SELECT ON system.distribution_queue TO mvwatch;

-- To read the logs and running inserts of the replicas that the audit is not given. It also lets
-- the user make ClickHouse connect to other servers with remote(), so leave it out if you list every node.
GRANT REMOTE ON *.* TO mvwatch;
