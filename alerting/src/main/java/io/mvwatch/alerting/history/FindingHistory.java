package io.mvwatch.alerting.history;

import static io.mvwatch.alerting.schema.Tables.FINDINGS;

import io.mvwatch.alerting.difference.DifferingRanges;
import io.mvwatch.alerting.difference.Ranges;
import io.mvwatch.alerting.schema.tables.records.FindingsRecord;
import io.mvwatch.alerting.store.Json;
import io.mvwatch.alerting.store.Page;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.TimeRange;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Findings with the times at which they opened and resolved. */
public final class FindingHistory {
    /**
     * Narrows a list of findings; an absent part matches all.
     *
     * @param words each must occur in the view's name, the code, the summary or the cause
     * @param during the finding must have been open at some time in this range
     */
    public record Filter(
            @Nullable Boolean open,
            @Nullable String server,
            @Nullable String database,
            @Nullable String name,
            @Nullable FindingCode code,
            @Nullable Severity severity,
            List<String> words,
            TimeRange during) {
        public static Filter of(ViewId view, @Nullable Boolean open) {
            return new Filter(open, view.server(), view.database(), view.name(), null, null, List.of(), Ranges.ALL);
        }
    }

    private record Labels(Map<String, String> byName) {}

    private static final Condition UNFINISHED = FINDINGS.RESOLVED_AT.isNull().or(FINDINGS.MAY_REOPEN.isTrue());

    private final Store store;

    public FindingHistory(Store store) {
        this.store = store;
    }

    /** Those that are open or may reopen, oldest first. */
    public List<TrackedFinding> unfinished(String server) {
        return where(UNFINISHED.and(FINDINGS.SERVER.eq(server)));
    }

    public List<String> serversWithUnfinished() {
        return store.read(sql -> sql.selectDistinct(FINDINGS.SERVER)
                .from(FINDINGS)
                .where(UNFINISHED)
                .fetch(FINDINGS.SERVER));
    }

    public Optional<TrackedFinding> get(int id) {
        return where(FINDINGS.ID.eq(id)).stream().findFirst();
    }

    public List<TrackedFinding> resolvedAfter(Instant time) {
        return where(FINDINGS.RESOLVED_AT.gt(time));
    }

    /** Open findings come first, worst and newest first; then the resolved ones, latest first. */
    public Page<TrackedFinding> page(Filter filter, int offset, int limit) {
        Condition condition = condition(filter);
        return store.read(sql -> new Page<>(
                sql.selectFrom(FINDINGS)
                        .where(condition)
                        .orderBy(
                                FINDINGS.RESOLVED_AT.desc().nullsFirst(),
                                FINDINGS.SEVERITY.sortAsc(Arrays.stream(Severity.values())
                                        .map(Severity::name)
                                        .toList()),
                                FINDINGS.ID.desc())
                        .limit(offset, limit)
                        .fetch(FindingHistory::read),
                offset,
                limit,
                sql.fetchCount(FINDINGS, condition)));
    }

    public void save(TrackedFinding tracked) {
        Finding finding = tracked.finding();
        TrackedFinding.Notified notified = tracked.notified();
        Map<String, String> labels = notified == null ? null : notified.labels();
        Resolution resolution = tracked.resolution();
        FindingsRecord row = new FindingsRecord();
        row.setId(tracked.id());
        row.setServer(tracked.view().server());
        row.setDatabaseName(tracked.view().database());
        row.setViewName(tracked.view().name());
        row.setCode(finding.code().name());
        row.setAlertCode(tracked.alertCode().name());
        row.setSeverity(finding.severity().name());
        row.setBody(Json.write(finding));
        row.setDiffering(Json.write(tracked.differing()));
        row.set(
                FINDINGS.NOTIFIED_SEVERITY,
                notified == null ? null : notified.severity().name());
        row.set(FINDINGS.NOTIFIED_LABELS, labels == null ? null : Json.write(new Labels(labels)));
        row.setOpenedAt(tracked.since());
        row.set(FINDINGS.RESOLVED_AT, tracked.resolvedAt());
        row.set(FINDINGS.RESOLUTION, resolution == null ? null : resolution.name());
        row.setMayReopen(tracked.end() != null && tracked.end().mayReopen());
        store.write(sql -> sql.insertInto(FINDINGS)
                .set(row)
                .onDuplicateKeyUpdate()
                .set(row)
                .execute());
    }

    private List<TrackedFinding> where(Condition condition) {
        return store.read(sql ->
                sql.selectFrom(FINDINGS).where(condition).orderBy(FINDINGS.ID).fetch(FindingHistory::read));
    }

    private static Condition condition(Filter filter) {
        List<Condition> parts = new ArrayList<>();
        if (filter.open() != null) {
            parts.add(filter.open() ? FINDINGS.RESOLVED_AT.isNull() : FINDINGS.RESOLVED_AT.isNotNull());
        }
        if (filter.server() != null) {
            parts.add(FINDINGS.SERVER.eq(filter.server()));
        }
        if (filter.database() != null) {
            parts.add(FINDINGS.DATABASE_NAME.eq(filter.database()));
        }
        if (filter.name() != null) {
            parts.add(FINDINGS.VIEW_NAME.eq(filter.name()));
        }
        parts.add(FINDINGS.OPENED_AT.lt(filter.during().to()));
        parts.add(FINDINGS.RESOLVED_AT
                .isNull()
                .or(FINDINGS.RESOLVED_AT.ge(filter.during().from())));
        filter.words()
                .forEach(word -> parts.add(DSL.condition(
                        "instr(lower({0} || '.' || {1} || ' ' || json_extract({2}, '$.code', '$.summary', '$.cause')), lower({3})) > 0",
                        FINDINGS.DATABASE_NAME, FINDINGS.VIEW_NAME, FINDINGS.BODY, DSL.val(word))));
        if (filter.code() != null) {
            parts.add(FINDINGS.CODE.eq(filter.code().name()));
        }
        if (filter.severity() != null) {
            parts.add(FINDINGS.SEVERITY.eq(filter.severity().name()));
        }
        return DSL.and(parts);
    }

    private static TrackedFinding read(FindingsRecord row) {
        Map<String, String> labels = row.getNotifiedLabels() == null
                ? null
                : Json.read(row.getNotifiedLabels(), Labels.class).byName();
        Resolution resolution = row.getResolution() == null ? null : Resolution.valueOf(row.getResolution());
        return new TrackedFinding(
                row.getId(),
                new ViewId(row.getServer(), row.getDatabaseName(), row.getViewName()),
                Json.read(row.getBody(), Finding.class),
                FindingCode.valueOf(row.getAlertCode()),
                row.getOpenedAt(),
                Json.read(row.getDiffering(), DifferingRanges.class),
                row.getNotifiedSeverity() == null
                        ? null
                        : new TrackedFinding.Notified(Severity.valueOf(row.getNotifiedSeverity()), labels),
                row.getResolvedAt() == null
                        ? null
                        : new TrackedFinding.End(row.getResolvedAt(), resolution, row.getMayReopen()));
    }
}
