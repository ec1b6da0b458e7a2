package io.mvwatch.web;

import io.mvwatch.checks.finding.ConsumerState;
import io.mvwatch.checks.finding.Counterexample;
import io.mvwatch.checks.finding.Dependency;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.Pipeline;
import io.mvwatch.checks.finding.RefreshState;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.SliceReport;
import io.mvwatch.checks.finding.TextTable;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.finding.ViewKind;
import io.mvwatch.checks.finding.ViewReport;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Views in every state that a page can show. The text is put wherever ClickHouse or a user could supply one. */
public final class Samples {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private Samples() {}

    public static ViewReport healthy(String name, String source, String target) {
        return view(
                name,
                pipeline(ViewKind.INCREMENTAL, source, target, List.of(), List.of()),
                verification(-1),
                List.of());
    }

    /** An edge between names of the form {@code database.name}; an engine may follow after a colon. */
    public static Dependency edge(String from, String to, Dependency.Kind kind) {
        return new Dependency(table(from), table(to), kind);
    }

    /** The same view in another place of the lineage. */
    public static ViewReport placed(ViewReport view, String database, List<Dependency> edges) {
        Pipeline old = view.pipeline();
        Pipeline pipeline = new Pipeline(
                old.kind(),
                old.sources(),
                old.lookups(),
                old.waitsFor(),
                old.target(),
                old.targetEngine(),
                old.definition(),
                old.readQuery(),
                edges);
        return new ViewReport(
                database,
                view.name(),
                pipeline,
                view.verification(),
                view.findings(),
                view.failingUpstream(),
                view.consumer(),
                view.refresh());
    }

    public static ViewReport withEdges(ViewReport view, Dependency... more) {
        return placed(
                view,
                view.database(),
                Stream.concat(Stream.of(more), view.pipeline().dependencies().stream())
                        .toList());
    }

    private static Dependency.Table table(String text) {
        String[] parts = text.split("[.:]", 3);
        return new Dependency.Table(parts[0], parts[1], parts.length > 2 ? parts[2] : "MergeTree");
    }

    public static ViewReport failing(String name, String source, String target) {
        return healthy(name, source, target).withVerification(verification(3)).withFindings(List.of(gap("east")));
    }

    public static ViewReport view(String name, Pipeline pipeline, Verification verification, List<Finding> findings) {
        List<Dependency> edges = new ArrayList<>();
        pipeline.sources().forEach(source -> edges.add(edge(source, "shop." + name, Dependency.Kind.SOURCE)));
        pipeline.lookups().forEach(lookup -> edges.add(edge(lookup, "shop." + name, Dependency.Kind.LOOKUP)));
        edges.add(edge("shop." + name, pipeline.target(), Dependency.Kind.TARGET));
        return placed(
                new ViewReport("shop", name, pipeline, verification, findings, List.of(), null, null), "shop", edges);
    }

    public static Pipeline pipeline(
            ViewKind kind, String source, String target, List<String> lookups, List<String> waitsFor) {
        String query = "SELECT toDate(ts) AS day, dock, count() AS trips FROM " + source
                + " WHERE dock != '' GROUP BY day, dock";
        return new Pipeline(
                kind,
                List.of(source),
                lookups,
                waitsFor,
                target,
                "SummingMergeTree",
                "CREATE MATERIALIZED VIEW shop.daily_mv TO " + target
                        + " (`day` Date, `dock` String, `trips` UInt64) AS " + query,
                "SELECT day, dock, sum(trips) AS trips FROM " + target + " GROUP BY day, dock",
                List.of());
    }

    static ViewReport withEverything(String text) {
        TextTable rows = new TextTable(List.of(text, "trips"), List.of(List.of(text, "2")));
        Finding flaw = Finding.of(
                        FindingCode.BLOCK_DEPENDENT,
                        Severity.WARNING,
                        text,
                        "HAVING is applied to each insert of " + text,
                        "Filter on reading:\nSELECT '" + text + "'")
                .withEvidence(new Evidence(
                        List.of(Evidence.Fact.of(text, text), Evidence.Fact.of("change", "-" + text + "\n+" + text)),
                        null,
                        new Counterexample(rows, rows, rows, rows),
                        null));
        return new ViewReport(
                "shop",
                text,
                pipeline(ViewKind.QUEUE, "shop.in" + text, "shop.out" + text, List.of("shop.lookup" + text), List.of()),
                verification(3),
                List.of(gap(text), flaw),
                List.of(text),
                new ConsumerState(
                        text, 1, 1200, START, null, List.of(new ConsumerState.Partition(text, 0, 1200L, null))),
                new RefreshState("EVERY 1 HOUR", text, START, null, null, null, true));
    }

    static Finding gap(String text) {
        TextTable keys = new TextTable(
                List.of("day", "dock", "trips expected", "actual"),
                List.of(List.of("2026-01-04", text, "25", TextTable.ABSENT)));
        return new Finding(
                FindingCode.MISSING_ROWS,
                Severity.CRITICAL,
                "",
                "300 source rows never reached " + text,
                "The view was probably detached: " + text,
                new Evidence(
                        List.of(),
                        new Difference(day(3), 12, 300L, List.of(text), keys),
                        null,
                        "SELECT '" + text + "'"),
                "Reload the slices that differ.",
                List.of("DELETE FROM shop.daily WHERE dock = '" + text + "'", "INSERT INTO shop.daily SELECT 1"),
                "mvwatch repair --view shop.daily_mv # " + text);
    }

    private static Verification verification(int differingDay) {
        List<SliceReport> slices = IntStream.range(0, 30)
                .mapToObj(day -> day == differingDay
                        ? new SliceReport(day(day), SliceReport.State.DIFFERS, 1000, 1000, 700, START, List.of("cents"))
                        : new SliceReport(day(day), SliceReport.State.AGREES, 1000, 1000, 1000, START, List.of()))
                .toList();
        return new Verification(
                Method.SERVER,
                null,
                null,
                null,
                1,
                1,
                30_000,
                START,
                slices,
                List.of(new Omission(Omission.Kind.COLUMN, "loaded_at", "it holds now()")));
    }

    static TimeRange day(int day) {
        return new TimeRange(START.plus(Duration.ofDays(day)), START.plus(Duration.ofDays(day + 1L)));
    }
}
