package io.mvwatch.agent.cli;

import static java.util.Objects.requireNonNullElse;

import io.mvwatch.checks.audit.AuditOptions;
import io.mvwatch.checks.audit.Auditor;
import io.mvwatch.checks.audit.ClusterSnapshot;
import io.mvwatch.checks.audit.KeyListing;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import io.mvwatch.checks.compare.plan.CannotCompare;
import io.mvwatch.checks.compare.run.MethodChoice;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.report.TextReport;
import io.mvwatch.checks.report.TextTables;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code replay-compare --url}: one view of a server, key by key. */
record OnlineReplay(
        ConnectionSettings server,
        String view,
        @Nullable Instant from,
        @Nullable Instant to,
        int limit) {
    private static final Instant EARLIEST = Instant.parse("1900-01-01T00:00:00Z");
    private static final Instant LATEST = Instant.parse("2300-01-01T00:00:00Z");

    int run(PrintWriter out) {
        TimeRange range = from == null && to == null
                ? null
                : new TimeRange(requireNonNullElse(from, EARLIEST), requireNonNullElse(to, LATEST));
        if (range != null && !range.from().isBefore(range.to())) {
            throw new Refusal("The range is empty: --from must be earlier than --to.");
        }
        ViewFilter filter = new ViewFilter(List.of(), List.of(view));
        AuditOptions options = AuditOptions.DEFAULT
                .withWanted(filter)
                .withDepth(true, MethodChoice.REPLAY, AuditOptions.DEFAULT.budget());
        try (Auditor auditor = Auditor.open(List.of(server), null, options)) {
            ClusterSnapshot snapshot = auditor.snapshot();
            filter.requireKnown(auditor, snapshot);
            return print(KeyListing.of(auditor, snapshot, options, range, limit), out);
        } catch (CannotCompare obstacle) {
            throw new Refusal(view + " cannot be replayed, since " + obstacle.reason()
                    + "; mvwatch audit runs the checks that need no replay.");
        }
    }

    private int print(KeyListing listing, PrintWriter out) {
        if (!listing.table().rows().isEmpty()) {
            TextTables.lines(listing.table()).forEach(out::println);
            out.println();
        }
        new TextReport(Terminal.wantsColour(), false).details(listing.view()).forEach(out::println);
        Status status = listing.view().status();
        out.println(listing.view().qualifiedName() + " is " + status.label().replace('-', ' ') + ": "
                + Figures.count(listing.keys(), "key") + " expected, "
                + Figures.count(listing.differing(), "difference") + "."
                + (listing.table().rows().size() >= limit ? " Raise --limit to list more keys." : ""));
        return status == Status.FAILING
                ? ExitCode.FAILING
                : listing.view().verification().reason() != null ? ExitCode.COULD_NOT_RUN : ExitCode.NOTHING_FAILING;
    }
}
