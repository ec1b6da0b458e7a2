package io.mvwatch.alerting.drift;

import static io.mvwatch.alerting.schema.Tables.DEFINITIONS;

import io.mvwatch.alerting.schema.tables.records.DefinitionsRecord;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.checks.finding.ViewReport;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jooq.Condition;
import org.jooq.impl.DSL;

/** Every version of the DDL of one server's sources, views and targets. */
public final class DefinitionHistory {
    private final Store store;
    private final String server;

    public DefinitionHistory(Store store, String server) {
        this.store = store;
        this.server = server;
    }

    /** Stores those definitions, by table name, that differ from their last version. Secrets must be masked already. */
    public void note(Map<String, String> definitions, Instant now) {
        store.write(sql -> {
            Map<String, String> known = sql.selectFrom(DEFINITIONS)
                    .where(DEFINITIONS.ID.in(DSL.select(DSL.max(DEFINITIONS.ID))
                            .from(DEFINITIONS)
                            .where(DEFINITIONS.SERVER.eq(server))
                            .groupBy(DEFINITIONS.TABLE_NAME)))
                    .fetchMap(DEFINITIONS.TABLE_NAME, DEFINITIONS.DDL);
            definitions.forEach((table, ddl) -> {
                if (!ddl.isBlank() && !SqlLayout.same(ddl, known.getOrDefault(table, ""))) {
                    sql.insertInto(
                                    DEFINITIONS,
                                    DEFINITIONS.SERVER,
                                    DEFINITIONS.TABLE_NAME,
                                    DEFINITIONS.DDL,
                                    DEFINITIONS.SEEN_AT)
                            .values(server, table, ddl, now)
                            .execute();
                }
            });
        });
    }

    /** The changes to a view, its sources and its target, newest first. */
    public List<DefinitionChange> of(ViewReport view) {
        return changes(DEFINITIONS.TABLE_NAME.in(Drift.tables(view)));
    }

    /** Newest first. */
    public List<DefinitionChange> after(Instant time) {
        Condition changedTables = DEFINITIONS.TABLE_NAME.in(
                DSL.select(DEFINITIONS.TABLE_NAME).from(DEFINITIONS).where(DEFINITIONS.SEEN_AT.gt(time)));
        return changes(changedTables).stream()
                .filter(change -> change.seenAt().isAfter(time))
                .toList();
    }

    private List<DefinitionChange> changes(Condition tables) {
        List<DefinitionsRecord> versions = store.read(sql -> sql.selectFrom(DEFINITIONS)
                .where(DEFINITIONS.SERVER.eq(server), tables)
                .orderBy(DEFINITIONS.ID)
                .fetch());
        Map<String, String> previous = new HashMap<>();
        Deque<DefinitionChange> changes = new ArrayDeque<>();
        for (DefinitionsRecord version : versions) {
            String before = previous.put(version.getTableName(), version.getDdl());
            if (before != null && !SqlLayout.same(before, version.getDdl())) {
                changes.addFirst(DefinitionChange.between(
                        version.getTableName(), version.getSeenAt(), before, version.getDdl()));
            }
        }
        return List.copyOf(changes);
    }
}
