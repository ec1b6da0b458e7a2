package io.mvwatch.alerting.history;

import static io.mvwatch.alerting.schema.Tables.FINDINGS;

import io.mvwatch.alerting.schema.tables.records.FindingsRecord;
import io.mvwatch.alerting.store.Json;
import io.mvwatch.alerting.store.Page;
import io.mvwatch.alerting.store.Store;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jooq.Condition;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Findings with the times at which they opened and resolved. */
public final class FindingHistory {
    /** Narrows a list of findings; an absent part matches all. */
    public record Filter(
            @Nullable Boolean open,
            @Nullable ViewId view,
            @Nullable FindingCode code,
            @Nullable Severity severity) {}

    private final Store store;

    public FindingHistory(Store store) {
        this.store = store;
    }

    public List<TrackedFinding> open(String server) {
        return where(FINDINGS.RESOLVED_AT.isNull().and(FINDINGS.SERVER.eq(server)));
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

    public void add(ViewId view, Finding finding, Instant now) {
        store.write(sql -> sql.insertInto(FINDINGS)
                .set(FINDINGS.SERVER, view.server())
                .set(FINDINGS.DATABASE_NAME, view.database())
                .set(FINDINGS.VIEW_NAME, view.name())
                .set(FINDINGS.CODE, finding.code().name())
                .set(FINDINGS.SEVERITY, finding.severity().name())
                .set(FINDINGS.BODY, Json.write(finding))
                .set(FINDINGS.OPENED_AT, now)
                .execute());
    }

    public void update(TrackedFinding tracked, Finding finding) {
        store.write(sql -> sql.update(FINDINGS)
                .set(FINDINGS.SEVERITY, finding.severity().name())
                .set(FINDINGS.BODY, Json.write(finding))
                .where(FINDINGS.ID.eq(tracked.id()))
                .execute());
    }

    public void resolve(TrackedFinding tracked, Instant now) {
        store.write(sql -> sql.update(FINDINGS)
                .set(FINDINGS.RESOLVED_AT, now)
                .where(FINDINGS.ID.eq(tracked.id()))
                .execute());
    }

    public void markNotified(TrackedFinding tracked) {
        store.write(sql -> sql.update(FINDINGS)
                .set(FINDINGS.NOTIFIED_SEVERITY, tracked.finding().severity().name())
                .where(FINDINGS.ID.eq(tracked.id()))
                .execute());
    }

    /** Closes the findings of servers that the configuration no longer names. */
    public void resolveOtherServers(Set<String> servers, Instant now) {
        store.write(sql -> sql.update(FINDINGS)
                .set(FINDINGS.RESOLVED_AT, now)
                .where(FINDINGS.RESOLVED_AT.isNull(), FINDINGS.SERVER.notIn(servers))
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
        if (filter.view() != null) {
            parts.add(FINDINGS.SERVER.eq(filter.view().server()));
            parts.add(FINDINGS.DATABASE_NAME.eq(filter.view().database()));
            parts.add(FINDINGS.VIEW_NAME.eq(filter.view().name()));
        }
        if (filter.code() != null) {
            parts.add(FINDINGS.CODE.eq(filter.code().name()));
        }
        if (filter.severity() != null) {
            parts.add(FINDINGS.SEVERITY.eq(filter.severity().name()));
        }
        return DSL.and(parts);
    }

    private static TrackedFinding read(FindingsRecord row) {
        return new TrackedFinding(
                row.getId(),
                new ViewId(row.getServer(), row.getDatabaseName(), row.getViewName()),
                Json.read(row.getBody(), Finding.class),
                row.getOpenedAt(),
                row.getResolvedAt(),
                row.getNotifiedSeverity() == null ? null : Severity.valueOf(row.getNotifiedSeverity()));
    }
}
