package io.mvwatch.alerting.history;

import static io.mvwatch.alerting.schema.Tables.ACCEPTANCES;

import io.mvwatch.alerting.difference.Acceptance;
import io.mvwatch.alerting.store.Json;
import io.mvwatch.alerting.store.Store;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jooq.DSLContext;

/** The differences that were accepted on the dashboard or through the API. */
public final class Acceptances {
    private static final int FIRST_STORE_FORMAT = 2;

    /** {@code finding} is the id of the finding that it closed. */
    public record Entry(int id, ViewId view, int finding, Acceptance difference, Instant createdAt) {}

    private final Store store;

    public Acceptances(Store store) {
        this.store = store;
    }

    /** Those of the agent whose data directory this is, running or not. */
    public static List<Entry> in(Path directory) {
        return Store.peek(directory, FIRST_STORE_FORMAT, Acceptances::read).orElse(List.of());
    }

    /** Oldest first. */
    public List<Entry> all() {
        return store.read(Acceptances::read);
    }

    public Entry add(TrackedFinding tracked, Acceptance acceptance, Instant now) {
        ViewId view = tracked.view();
        int id = store.writeReturning(sql -> {
            sql.insertInto(ACCEPTANCES)
                    .set(ACCEPTANCES.SERVER, view.server())
                    .set(ACCEPTANCES.DATABASE_NAME, view.database())
                    .set(ACCEPTANCES.VIEW_NAME, view.name())
                    .set(ACCEPTANCES.FINDING_ID, tracked.id())
                    .set(ACCEPTANCES.BODY, Json.write(acceptance))
                    .set(ACCEPTANCES.CREATED_AT, now)
                    .execute();
            return sql.lastID().intValue();
        });
        return new Entry(id, view, tracked.id(), acceptance, now);
    }

    public void remove(Entry entry) {
        store.write(sql ->
                sql.deleteFrom(ACCEPTANCES).where(ACCEPTANCES.ID.eq(entry.id())).execute());
    }

    private static List<Entry> read(DSLContext sql) {
        return sql.selectFrom(ACCEPTANCES)
                .orderBy(ACCEPTANCES.ID)
                .fetch(row -> new Entry(
                        row.getId(),
                        new ViewId(row.getServer(), row.getDatabaseName(), row.getViewName()),
                        row.getFindingId(),
                        Json.read(row.getBody(), Acceptance.class),
                        row.getCreatedAt()));
    }
}
