-- A user for mvwatch repair, or for the scripts that an audit prints. Keep it apart from the user of
-- audits and the agent, which needs none of this. See docs/repairs.md.

CREATE USER mvwatch_repair IDENTIFIED BY 'choose a password';

-- To audit. Repeat the first GRANT for each database that holds a view, a source, a target or a joined table.
GRANT SELECT, dictGet ON shop.* TO mvwatch_repair;
GRANT SHOW TABLES ON *.* TO mvwatch_repair;
GRANT SELECT ON system.parts TO mvwatch_repair;
GRANT SELECT ON system.mutations TO mvwatch_repair;
GRANT SELECT ON system.processes TO mvwatch_repair;
GRANT SELECT ON system.row_policies TO mvwatch_repair;
GRANT SELECT ON system.detached_tables TO mvwatch_repair;
GRANT SELECT ON system.metrics TO mvwatch_repair;

-- For its locks, its journal, and its staging and backup tables. A staging table has its target's engine.
GRANT CREATE DATABASE, CREATE TABLE, DROP TABLE, SELECT, INSERT ON mvwatch_repair.* TO mvwatch_repair;
GRANT TABLE ENGINE ON Memory TO mvwatch_repair;
GRANT TABLE ENGINE ON MergeTree TO mvwatch_repair;
GRANT TABLE ENGINE ON SummingMergeTree TO mvwatch_repair;

-- For each target, those below the repaired one too. The plan lists them. INSERT alone is enough to add rows to
-- a target that no view reads: ClickHouse asks for ALTER DELETE to attach parts, as well as to delete.
GRANT INSERT, ALTER DELETE ON shop.daily TO mvwatch_repair;
GRANT INSERT, ALTER DELETE ON shop.monthly TO mvwatch_repair;

-- For clusters and replicated tables.
GRANT SELECT ON system.clusters TO mvwatch_repair;
GRANT SELECT ON system.replicas TO mvwatch_repair;
GRANT SELECT ON system.distribution_queue TO mvwatch_repair;
GRANT SYSTEM SYNC REPLICA ON shop.* TO mvwatch_repair;
