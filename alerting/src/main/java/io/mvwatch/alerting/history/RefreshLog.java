package io.mvwatch.alerting.history;

import static io.mvwatch.alerting.schema.Tables.REFRESHES;

import io.mvwatch.alerting.store.Store;
import io.mvwatch.checks.finding.RefreshState;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The refreshes that the agent saw. ClickHouse shows only the last, so those between two rounds are missing. */
public final class RefreshLog {
    public record Refresh(Instant attemptedAt, @Nullable Long durationMillis, boolean failed) {}

    private final Store store;

    public RefreshLog(Store store) {
        this.store = store;
    }

    public void note(ViewId view, RefreshState state) {
        if (state.lastAttempt() == null) {
            return;
        }
        store.write(sql -> sql.insertInto(REFRESHES)
                .set(REFRESHES.SERVER, view.server())
                .set(REFRESHES.DATABASE_NAME, view.database())
                .set(REFRESHES.VIEW_NAME, view.name())
                .set(REFRESHES.ATTEMPTED_AT, state.lastAttempt())
                .set(REFRESHES.DURATION_MILLIS, state.lastAttemptFailed() ? null : state.lastDurationMillis())
                .set(REFRESHES.FAILED, state.lastAttemptFailed())
                .onDuplicateKeyIgnore()
                .execute());
    }

    /** Newest first. */
    public List<Refresh> latest(ViewId view, int limit) {
        return store.read(sql -> sql.selectFrom(REFRESHES)
                .where(
                        REFRESHES.SERVER.eq(view.server()),
                        REFRESHES.DATABASE_NAME.eq(view.database()),
                        REFRESHES.VIEW_NAME.eq(view.name()))
                .orderBy(REFRESHES.ATTEMPTED_AT.desc())
                .limit(limit)
                .fetch(row -> new Refresh(row.getAttemptedAt(), row.getDurationMillis(), row.getFailed())));
    }
}
