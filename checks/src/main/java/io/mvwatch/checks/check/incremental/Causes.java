package io.mvwatch.checks.check.incremental;

import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.checks.compare.sampling.Mutation;
import io.mvwatch.checks.compare.sampling.TableRanges;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Names the likely cause of a fault, from what the server shows besides the rows. */
record Causes(Faults faults, TableRanges history, Lineage lineage) {
    /** A sentence, and the mutation that it rests on, if any. */
    record Cause(String sentence, @Nullable Mutation mutation) {}

    Cause of(Fault fault, ViewInput input) {
        Cause cause = switch (fault.code()) {
            case POPULATE_GAP ->
                text(
                        faults.opensHistory(fault.slices().keySet().iterator().next())
                                        || history.plan().timeKey() == null
                                ? "They are older than the view, so they were probably never backfilled."
                                : "They date from when the view was made, so they probably arrived during POPULATE, or between a backfill and the view's start.");
            case MISSING_ROWS -> missing(fault, input);
            case SURPLUS_ROWS -> surplus(fault, input);
            default -> mismatch(fault, input);
        };
        boolean viaSibling = lineage.source(input.view())
                .filter(source -> source.kind() == TableKind.NULL)
                .isPresent();
        return viaSibling
                ? new Cause(
                        cause.sentence() + " The rows were read from "
                                + input.source().name()
                                + ", another view's copy of the Null source, so the fault may also lie there.",
                        cause.mutation())
                : cause;
    }

    private Cause missing(Fault fault, ViewInput input) {
        TableInfo target = history.plan().target();
        return mutated(target, Mutation::deletes, "Rows were deleted from %s on %s, which probably removed them.")
                .or(() -> mutated(
                        input.source(),
                        Mutation::updates,
                        "Rows of %s were updated on %s, which no view sees; that probably changed which rows count."))
                .orElseGet(() -> {
                    if (target.deduplicates() && !input.source().deduplicates()) {
                        return text(
                                target.name()
                                        + " drops repeated blocks and its source does not, so equal blocks from different inserts were probably taken for retries.");
                    }
                    if (history.plan().timeKey() == null) {
                        return text(
                                "No time key shows when they arrived. Probably they are older than the view and were never backfilled, or it was detached or threw meanwhile.");
                    }
                    if (fault.slices().values().stream()
                            .allMatch(outcome -> outcome.counts().mismatch().absent()
                                    == outcome.counts().keys())) {
                        return text(
                                "The whole range is absent. Probably the view was detached or dropped meanwhile, a partition was attached to the source, which no view sees, or one was dropped from the target.");
                    }
                    return text(
                            "They probably arrived while the view was detached or being replaced, or in inserts for which it threw.");
                });
    }

    private Cause surplus(Fault fault, ViewInput input) {
        TableInfo source = input.source();
        if (source.kind() == TableKind.REPLACING || source.kind() == TableKind.COLLAPSING) {
            return text(
                    source.name()
                            + " keeps one row for each key, but a view sees every insert, so rows that were sent again or updated were probably counted each time.");
        }
        return mutated(
                        source,
                        Mutation::deletes,
                        "Rows were deleted from %s on %s, which no view sees, so they are probably still counted.")
                .or(() -> mutated(
                        source,
                        Mutation::updates,
                        "Rows of %s were updated on %s, which no view sees; that probably changed which rows count."))
                .orElseGet(() -> {
                    if (fault.slices().keySet().stream().allMatch(cut -> cut.sourceRows() == 0)) {
                        return text(
                                "The source has no rows there, so a partition was probably dropped from it, or the rows were written straight to the target.");
                    }
                    if (source.deduplicates() && !history.plan().target().deduplicates()) {
                        return text(
                                source.name()
                                        + " drops repeated inserts and the target does not, so a retried insert was probably counted twice.");
                    }
                    if (fault.slices().values().stream()
                            .allMatch(outcome -> outcome.counts().actualRows()
                                    == 2 * outcome.counts().expectedRows())) {
                        return text(
                                "The range is counted exactly twice, so it was probably loaded twice, or a source partition was dropped and loaded again.");
                    }
                    if (faults.opensHistory(fault.slices().keySet().iterator().next())
                            && fault.slices().size() > 1
                            && !input.analysis().filters().isEmpty()) {
                        return text(
                                "The surplus opens history, so it was probably written by an earlier query with another filter, or by a backfill.");
                    }
                    return text("A backfill probably overlapped rows that the view had already written.");
                });
    }

    private Cause mismatch(Fault fault, ViewInput input) {
        return mutated(
                        input.source(),
                        Mutation::updates,
                        "Rows of %s were updated on %s, which no view sees, so the target probably holds the old values.")
                .or(() -> mutated(
                        history.plan().target(),
                        Mutation::updates,
                        "Rows of %s were updated on %s, which probably changed them."))
                .orElseGet(
                        () -> text(
                                faults.isShift(fault.mismatch())
                                                && fault.mismatch().first()
                                                        != fault.mismatch().last()
                                                && history.plan().comparison() instanceof Comparison.Groups
                                        ? "The totals are right and the keys are not, so some rows were probably written in another time zone, or by a query that computed its keys differently."
                                        : "They were probably written by an earlier version of the query, or by a backfill that differs from it, or a source partition was replaced."));
    }

    private Optional<Cause> mutated(TableInfo table, Predicate<Mutation> kind, String sentence) {
        return history.mutationsOf(table).stream()
                .filter(kind)
                .findFirst()
                .map(mutation -> new Cause(
                        sentence.formatted(
                                lineage.displayName(table.name()),
                                LocalDate.ofInstant(
                                        Instant.ofEpochSecond(mutation.createdAt()),
                                        lineage.schema().zone())),
                        mutation));
    }

    private static Cause text(String sentence) {
        return new Cause(sentence, null);
    }
}
