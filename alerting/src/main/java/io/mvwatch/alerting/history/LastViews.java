package io.mvwatch.alerting.history;

import static io.mvwatch.alerting.schema.Tables.LAST_VIEWS;

import io.mvwatch.alerting.schema.tables.records.LastViewsRecord;
import io.mvwatch.alerting.store.Json;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.checks.finding.ViewReport;
import java.util.List;

/** Each view as last reported, so that an agent that starts without ClickHouse still has something to show. */
public final class LastViews {
    private final Store store;

    public LastViews(Store store) {
        this.store = store;
    }

    public List<ViewReport> all(String server) {
        return store.read(sql -> sql.selectFrom(LAST_VIEWS)
                .where(LAST_VIEWS.SERVER.eq(server))
                .fetch(row -> Json.read(row.getBody(), ViewReport.class)));
    }

    public void put(String server, ViewReport view) {
        String body = Json.write(view);
        store.write(sql -> sql.insertInto(LAST_VIEWS)
                .set(new LastViewsRecord(server, view.database(), view.name(), body))
                .onDuplicateKeyUpdate()
                .set(LAST_VIEWS.BODY, body)
                .execute());
    }

    public void remove(ViewId view) {
        store.write(sql -> sql.deleteFrom(LAST_VIEWS)
                .where(
                        LAST_VIEWS.SERVER.eq(view.server()),
                        LAST_VIEWS.DATABASE_NAME.eq(view.database()),
                        LAST_VIEWS.VIEW_NAME.eq(view.name()))
                .execute());
    }
}
