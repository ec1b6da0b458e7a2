package io.mvwatch.benchmarks.audit;

import io.mvwatch.checks.audit.AuditOptions;
import io.mvwatch.checks.audit.Auditor;
import io.mvwatch.checks.audit.ClusterSnapshot;
import io.mvwatch.checks.audit.TargetVerdict;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.compare.run.MethodChoice;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.Verification;
import io.mvwatch.checks.finding.ViewReport;
import io.mvwatch.engine.format.NativeReader;
import io.mvwatch.sandbox.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** Takes pairs of a benchmark ({@code rollup}, {@code replay}, {@code groups}, {@code fan-out} or {@code views}) and its size. */
public final class AuditCosts {
    private static final int RUNS = Integer.getInteger("runs", 3);
    private static final AuditOptions FULL =
            AuditOptions.DEFAULT.withDepth(true, MethodChoice.AUTO, AuditOptions.DEFAULT.budget());

    private final Sandbox sandbox;
    private final ConnectionSettings settings;

    private AuditCosts(Sandbox sandbox) {
        this.sandbox = sandbox;
        settings = ConnectionSettings.of(sandbox.url(), "auditor", "");
    }

    public static void main(String[] arguments) {
        for (int index = 0; index + 1 < arguments.length; index += 2) {
            long size = Long.parseLong(arguments[index + 1]);
            try (Sandbox sandbox = Sandbox.start()) {
                AuditCosts costs = new AuditCosts(sandbox);
                switch (arguments[index]) {
                    case "rollup" -> costs.rollup(size);
                    case "replay" -> costs.replay(size);
                    case "groups" -> costs.groups(size);
                    case "fan-out" -> costs.fanOut(size);
                    case "views" -> costs.views((int) size);
                    default -> throw new IllegalArgumentException("There is no benchmark " + arguments[index]);
                }
            }
        }
    }

    private void rollup(long rows) {
        sandbox.execute(Events.rollup(rows));
        double full = seconds(() -> audit(FULL));
        double byHand = seconds(() -> sandbox.query(Events.BY_HAND));
        print("%,d rows: --full takes %.2f s, %.2f times the hand-written join", rows, full, full / byHand);
        long before = rowsRead();
        Verification sample = audit(AuditOptions.DEFAULT);
        print(
                "%,d rows: a default audit compares %,d by %s, and the server reads %,d",
                rows, sample.sourceRows(), sample.method().label(), rowsRead() - before);
    }

    private void replay(long rows) {
        sandbox.execute(Events.rollup(rows));
        // The replay reads every column and every row of both tables.
        List<String> reads = List.of("SELECT * FROM rollup.events", "SELECT * FROM rollup.hourly");
        try (Connection connection = Connection.open(settings)) {
            double download = seconds(() -> reads.forEach(sql -> discard(connection.stream(sql))));
            // The sandbox builds a whole reply in memory, so it serves several small ones faster than one large one.
            double inPieces = seconds(() -> Events.READS_IN_PIECES.forEach(sql -> discard(connection.stream(sql))));
            double decode =
                    seconds(() -> reads.forEach(sql -> new NativeReader(connection.stream(sql)).forEach(block -> {})));
            double replay = seconds(() -> audit(FULL.withDepth(true, MethodChoice.REPLAY, FULL.budget())));
            print(
                    "%,d rows: decoding reads %.1f million rows a second, %.2f times the raw download",
                    rows, rows / decode / 1e6, download / decode);
            print(
                    "%,d rows: a whole replay compares %.1f million rows a second, %.2f times the raw download",
                    rows, rows / replay / 1e6, download / replay);
            print("%,d rows: that is %.2f times a raw download of two days at a time", rows, inPieces / replay);
        }
    }

    private void groups(long rows) {
        sandbox.execute(Events.groups(rows));
        print("%,d groups: --full takes %.2f s", rows, seconds(() -> audit(FULL)));
    }

    private void fanOut(long rows) {
        sandbox.execute(Events.fanOut(rows));
        double full = seconds(() -> audit(FULL));
        double byHand = seconds(() -> Events.fanOutByHand().forEach(sandbox::query));
        print(
                "%,d rows, four views: --full takes %.2f s, %.2f times their hand-written joins in turn",
                rows, full, full / byHand);
    }

    private void views(int count) {
        sandbox.execute(Events.views(count));
        try (Auditor auditor = Auditor.open(List.of(settings), null, AuditOptions.DEFAULT)) {
            long started = System.nanoTime();
            auditor.snapshot();
            double cold = (System.nanoTime() - started) / 1e9;
            ClusterSnapshot first = auditor.snapshot();
            List<TargetVerdict> verdicts = auditor.checkAll(first, verdict -> verdict, share -> {});
            int before = sandbox.queries().size();
            double idle = seconds(() -> {
                ClusterSnapshot snapshot = auditor.snapshot();
                snapshot.report(verdicts.stream()
                        .map(verdict -> auditor.check(snapshot, verdict.target(), verdict, null))
                        .toList());
            });
            print(
                    "%,d views: their definitions take %.2f s at first; an idle round takes %.2f s and %d queries",
                    count, cold, idle, (sandbox.queries().size() - before) / RUNS);
        }
    }

    private Verification audit(AuditOptions options) {
        try (Auditor auditor = Auditor.open(List.of(settings), null, options)) {
            List<ViewReport> views =
                    auditor.audit(auditor.snapshot(), share -> {}).views();
            for (ViewReport view : views) {
                if (view.status() != Status.HEALTHY
                        || (options.full() && view.verification().coverage() < 1)) {
                    throw new IllegalStateException("The audit did not verify the view: "
                            + view.verification().reason() + " " + view.findings());
                }
            }
            return views.get(0).verification();
        }
    }

    private long rowsRead() {
        return Long.parseLong(sandbox.query("SELECT value FROM system.events WHERE event = 'SelectedRows'")
                .strip());
    }

    private static void discard(InputStream stream) {
        try (stream) {
            stream.transferTo(OutputStream.nullOutputStream());
        } catch (IOException cut) {
            throw new UncheckedIOException(cut);
        }
    }

    /** The median. */
    private static double seconds(Runnable work) {
        return DoubleStream.generate(() -> {
                    long started = System.nanoTime();
                    work.run();
                    return (System.nanoTime() - started) / 1e9;
                })
                .limit(RUNS)
                .sorted()
                .toArray()[RUNS / 2];
    }

    private static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
