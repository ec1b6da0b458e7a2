package io.mvwatch.alerting.report;

import static io.mvwatch.alerting.schema.Tables.REPORTS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.mvwatch.alerting.history.FindingHistory;
import io.mvwatch.alerting.notify.Notice;
import io.mvwatch.alerting.notify.Outbox;
import io.mvwatch.alerting.snapshot.Snapshot;
import io.mvwatch.alerting.store.Json;
import io.mvwatch.alerting.store.Page;
import io.mvwatch.alerting.store.PrivateFiles;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.alerting.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;

/** Makes reports and keeps them under {@code reports/} in the data directory. */
public final class ReportArchive {
    /** The schedule of reports that someone asked for. */
    public static final String ON_DEMAND = "on-demand";

    private final Store store;
    private final Outbox outbox;
    private final Function<Digest, String> html;

    public ReportArchive(Store store, Outbox outbox, Function<Digest, String> html) {
        this.store = store;
        this.outbox = outbox;
        this.html = html;
    }

    /** Compares with the last report of the same schedule; one made on demand compares with the last of any. */
    public synchronized Notice.Report create(String schedule, List<String> receivers, Snapshot snapshot, Instant now) {
        Digest digest = Digest.compare(
                "Audit report: " + schedule,
                snapshot,
                new FindingHistory(store),
                lastRun(schedule).orElse(null),
                now);
        Digest.Changes changes = requireNonNull(digest.changes());
        String page = html.apply(digest);
        String mailed = receivers.isEmpty() ? null : html.apply(digest.withoutRowValues());
        AtomicInteger reserved = new AtomicInteger();
        try {
            return store.writeReturning(sql -> {
                int id = reserve(sql, schedule, now);
                reserved.set(id);
                Notice.Report report = new Notice.Report(
                        id,
                        schedule,
                        now,
                        snapshot.counts(),
                        changes.opened().size(),
                        changes.resolved().size(),
                        changes.stillOpen().size());
                save(file(id, ReportFormat.HTML), page);
                save(file(id, ReportFormat.MARKDOWN), DigestMarkdown.render(digest));
                save(file(id, ReportFormat.JSON), digest.json());
                if (mailed != null) {
                    save(fileWithoutRowValues(id), mailed);
                }
                sql.update(REPORTS)
                        .set(REPORTS.SUMMARY, Json.write(report))
                        .where(REPORTS.ID.eq(id))
                        .execute();
                receivers.forEach(receiver -> outbox.add(receiver, report, now));
                return report;
            });
        } catch (StoreException e) {
            deleteFiles(reserved.get());
            throw e;
        }
    }

    public Optional<Instant> lastRun(String schedule) {
        return store.read(sql -> sql.select(REPORTS.CREATED_AT)
                .from(REPORTS)
                .where(schedule.equals(ON_DEMAND) ? DSL.noCondition() : REPORTS.SCHEDULE.eq(schedule))
                .orderBy(REPORTS.ID.desc())
                .limit(1)
                .fetchOptional(REPORTS.CREATED_AT));
    }

    /** Newest first. */
    public Page<Notice.Report> page(int offset, int limit) {
        return store.read(sql -> new Page<>(
                sql.selectFrom(REPORTS)
                        .orderBy(REPORTS.ID.desc())
                        .limit(offset, limit)
                        .fetch(row -> Json.read(row.getSummary(), Notice.Report.class)),
                offset,
                limit,
                sql.fetchCount(REPORTS)));
    }

    public Optional<byte[]> content(int id, ReportFormat format) {
        return read(file(id, format));
    }

    /** The HTML for an e-mail. */
    public Optional<byte[]> attachment(int id, boolean withRowValues) {
        return read(withRowValues ? file(id, ReportFormat.HTML) : fileWithoutRowValues(id));
    }

    /** The last report of each schedule stays, since the next one compares with it. */
    public void deleteBefore(Instant cutoff) {
        store.write(sql -> {
            List<Integer> old = sql.select(REPORTS.ID)
                    .from(REPORTS)
                    .where(
                            REPORTS.CREATED_AT.lt(cutoff),
                            REPORTS.ID.notIn(DSL.select(DSL.max(REPORTS.ID))
                                    .from(REPORTS)
                                    .groupBy(REPORTS.SCHEDULE)))
                    .fetch(REPORTS.ID);
            for (int id : old) {
                deleteFiles(id);
                sql.deleteFrom(REPORTS).where(REPORTS.ID.eq(id)).execute();
            }
        });
    }

    private static int reserve(DSLContext sql, String schedule, Instant now) {
        sql.insertInto(REPORTS, REPORTS.SCHEDULE, REPORTS.CREATED_AT, REPORTS.SUMMARY)
                .values(schedule, now, "")
                .execute();
        return sql.lastID().intValue();
    }

    private Path file(int id, ReportFormat format) {
        return store.directory().resolve("reports").resolve(format.fileName(id));
    }

    private Path fileWithoutRowValues(int id) {
        return file(id, ReportFormat.HTML).resolveSibling("mvwatch-report-" + id + "-without-row-values.html");
    }

    private void deleteFiles(int id) {
        Arrays.stream(ReportFormat.values()).forEach(format -> delete(file(id, format)));
        delete(fileWithoutRowValues(id));
    }

    private static Optional<byte[]> read(Path file) {
        try {
            return Optional.of(Files.readAllBytes(file));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new StoreException("Cannot read " + file + ": " + e.getMessage(), e);
        }
    }

    private static void save(Path file, String content) {
        try {
            PrivateFiles.write(file, content.getBytes(UTF_8));
        } catch (IOException e) {
            throw new StoreException("Cannot write " + file + ": " + e.getMessage(), e);
        }
    }

    private static void delete(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            throw new StoreException("Cannot delete " + file + ": " + e.getMessage(), e);
        }
    }
}
