package io.mvwatch.alerting.history;

import static io.mvwatch.alerting.schema.Tables.ROUNDS;

import io.mvwatch.alerting.schema.tables.records.RoundsRecord;
import io.mvwatch.alerting.store.Page;
import io.mvwatch.alerting.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Every round of audits, with how it ended. */
public final class RoundLog {
    /** A round has a {@code problem} if the server could not be read. */
    public record Round(
            String server,
            Instant startedAt,
            Duration duration,
            StatusCounts views,
            @Nullable String problem) {}

    private final Store store;

    public RoundLog(Store store) {
        this.store = store;
    }

    public void add(Round round) {
        store.write(sql -> sql.insertInto(ROUNDS)
                .set(ROUNDS.SERVER, round.server())
                .set(ROUNDS.STARTED_AT, round.startedAt())
                .set(ROUNDS.DURATION_MILLIS, round.duration().toMillis())
                .set(ROUNDS.FAILING, round.views().failing())
                .set(ROUNDS.AT_RISK, round.views().atRisk())
                .set(ROUNDS.UNVERIFIED, round.views().unverified())
                .set(ROUNDS.HEALTHY, round.views().healthy())
                .set(ROUNDS.PROBLEM, round.problem())
                .execute());
    }

    /** Newest first. */
    public Page<Round> page(int offset, int limit) {
        return store.read(sql -> new Page<>(
                sql.selectFrom(ROUNDS)
                        .orderBy(ROUNDS.STARTED_AT.desc())
                        .limit(offset, limit)
                        .fetch(RoundLog::read),
                offset,
                limit,
                sql.fetchCount(ROUNDS)));
    }

    public Optional<Round> lastSuccessful(String server) {
        return store.read(sql -> sql.selectFrom(ROUNDS)
                .where(ROUNDS.SERVER.eq(server), ROUNDS.PROBLEM.isNull())
                .orderBy(ROUNDS.STARTED_AT.desc())
                .limit(1)
                .fetchOptional(RoundLog::read));
    }

    private static Round read(RoundsRecord row) {
        return new Round(
                row.getServer(),
                row.getStartedAt(),
                Duration.ofMillis(row.getDurationMillis()),
                new StatusCounts(row.getFailing(), row.getAtRisk(), row.getUnverified(), row.getHealthy()),
                row.getProblem());
    }
}
