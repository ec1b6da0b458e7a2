package io.mvwatch.alerting.history;

import static io.mvwatch.alerting.schema.Tables.SILENCES;

import io.mvwatch.alerting.store.Store;
import io.mvwatch.checks.finding.FindingCode;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stored silences. */
public final class Silences {
    private final Store store;

    public Silences(Store store) {
        this.store = store;
    }

    public Silence add(ViewId view, @Nullable FindingCode code, String reason, Instant now, Instant expiresAt) {
        int id = store.writeReturning(sql -> {
            sql.insertInto(SILENCES)
                    .set(SILENCES.SERVER, view.server())
                    .set(SILENCES.DATABASE_NAME, view.database())
                    .set(SILENCES.VIEW_NAME, view.name())
                    .set(SILENCES.CODE, code == null ? null : code.name())
                    .set(SILENCES.REASON, reason)
                    .set(SILENCES.CREATED_AT, now)
                    .set(SILENCES.EXPIRES_AT, expiresAt)
                    .execute();
            return sql.lastID().intValue();
        });
        return new Silence(id, view, code, reason, now, expiresAt);
    }

    /** Returns whether such a silence was in force. */
    public boolean expire(int id, Instant now) {
        return store.writeReturning(sql -> sql.update(SILENCES)
                        .set(SILENCES.EXPIRES_AT, now)
                        .where(SILENCES.ID.eq(id), SILENCES.EXPIRES_AT.gt(now))
                        .execute())
                > 0;
    }

    public List<Silence> active(Instant now) {
        return store.read(sql -> sql.selectFrom(SILENCES)
                .where(SILENCES.EXPIRES_AT.gt(now))
                .orderBy(SILENCES.EXPIRES_AT.desc())
                .fetch(row -> new Silence(
                        row.getId(),
                        new ViewId(row.getServer(), row.getDatabaseName(), row.getViewName()),
                        row.getCode() == null ? null : FindingCode.valueOf(row.getCode()),
                        row.getReason(),
                        row.getCreatedAt(),
                        row.getExpiresAt())));
    }
}
