-- A user for mvwatch. Choose a password, and repeat the first GRANT for each database
-- that holds a view, a source, a target or a joined table.

-- readonly = 2 forbids writes, and still lets mvwatch limit the time and memory of its own queries.
CREATE USER mvwatch IDENTIFIED BY 'choose a password' SETTINGS readonly = 2;

GRANT SELECT, SHOW TABLES, SHOW COLUMNS, SHOW DICTIONARIES, dictGet ON shop.* TO mvwatch;

-- To tell what changed, and whether a table has settled.
GRANT SELECT ON system.parts TO mvwatch;
GRANT SELECT ON system.mutations TO mvwatch;
GRANT SELECT ON system.processes TO mvwatch;

-- Each of these serves one check. Without it that check is left out, and the report says so.
GRANT SELECT ON system.detached_tables TO mvwatch;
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
