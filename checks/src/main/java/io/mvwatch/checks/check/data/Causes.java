package io.mvwatch.checks.check.data;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.TableKind;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.compare.parts.Mutation;
import io.mvwatch.checks.compare.parts.TableRange;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.plan.SourceMirror;
import io.mvwatch.checks.compare.plan.TimeKey;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.run.ComparedTarget;
import io.mvwatch.checks.finding.Severity;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Names the cause of a difference where the server shows evidence of one, and otherwise says that it shows none. */
record Causes(ComparedTarget compared, DifferenceClassifier classifier, Lineage lineage) {
    private static final String NO_TRACE = "Nothing on the server shows why. ";

    /** A sentence, and the mutation that it rests on, if any. */
    record Cause(String sentence, @Nullable Mutation mutation) {}

    Cause of(DifferingSlices difference, int index, Optional<DefinitionIssue> issue) {
        ViewInput input = compared.plan().inputs().get(index);
        TableRange source = compared.ranges().sources().get(index);
        Cause cause = issue.map(found -> text((found.finding().severity() == Severity.CRITICAL
                                ? "The cause is in the definition: "
                                : "The definition can cause this: ")
                        + found.finding().summary()))
                .orElseGet(() -> input.view().refreshable()
                        ? refreshed(input)
                        : switch (difference.code()) {
                            case POPULATE_GAP ->
                                text(
                                        compared.plan().timeKey() == null
                                                ? "The source has parts that are older than the view, so these rows were probably never backfilled."
                                                : classifier.opensHistory(difference.first())
                                                        ? "They are older than the view, so they were probably never backfilled."
                                                        : "They date from when the view was made, so they probably arrived during POPULATE, or between a backfill and the view's start.");
                            case MISSING_ROWS -> missing(difference, input, source);
                            case SURPLUS_ROWS -> surplus(difference, input, source);
                            default -> otherValues(difference, input, source);
                        });
        return new Cause(cause.sentence() + whereFrom(input), cause.mutation());
    }

    private String whereFrom(ViewInput input) {
        String table = lineage.displayName(input.source().name());
        if (input.origin() instanceof ViewInput.Origin.Upstream) {
            return " The rows were read from " + table
                    + ", since no table in between holds them, so the hop at fault is one of "
                    + input.path().stream().map(view -> view.name().toString()).collect(joining(", ")) + ".";
        }
        return input.sibling()
                .map(sibling -> " The source keeps no rows, so they were read from " + table + ", "
                        + (input.origin() instanceof ViewInput.Origin.Copy
                                ? "another view's copy"
                                : "another view's totals")
                        + " of them. The fault may also lie with " + sibling.name() + ".")
                .orElse("");
    }

    private Cause refreshed(ViewInput input) {
        return text(
                requireNonNull(input.view().refresh()).append()
                        ? NO_TRACE
                                + "Usually a refresh was skipped or ran twice, its window overlaps the one before, or something else wrote the target."
                        : "The target was written, mutated or cut after the refresh.");
    }

    private Cause missing(DifferingSlices difference, ViewInput input, TableRange source) {
        TableRange target = compared.ranges().target();
        return mutated(
                        target,
                        mutation -> deletesWithin(mutation, difference),
                        "Rows were deleted from %s on %s, which probably removed them.")
                .or(() -> updated(source, input, "that probably changed which rows count."))
                .orElseGet(() -> {
                    if (target.table().deduplicates() && !source.table().deduplicates()) {
                        return text(
                                target.table().name()
                                        + " drops repeated blocks and its source does not, so equal blocks from different inserts were probably taken for retries.");
                    }
                    if (compared.plan().timeKey() == null) {
                        return text(
                                NO_TRACE
                                        + "No time key shows when they arrived. Usually such rows were never backfilled, or the view was detached or threw.");
                    }
                    boolean whole = difference.slices().entrySet().stream()
                            .allMatch(slice -> slice.getValue().absent() == classifier.expectedKeys(slice.getKey()));
                    if (whole && target.history().lostParts() && !target.table().isReplicated()) {
                        return text("The whole range is absent, and the block numbers of "
                                + target.table().name() + " show that parts were dropped from it.");
                    }
                    return text(
                            NO_TRACE
                                    + (whole
                                            ? "The whole range is absent. Usually the view was detached, or a partition was attached to the source, which no view sees."
                                            : "Usually the view was detached or being replaced, or it threw for those inserts."));
                });
    }

    private Cause surplus(DifferingSlices difference, ViewInput input, TableRange source) {
        TableInfo table = source.table();
        if (compared.plan().comparison() instanceof Comparison.Latest
                && SourceMirror.holds(input, compared.plan().target())) {
            return text(
                    table.name()
                            + " has since deleted or changed those rows. A view sees only inserts, and nothing that it passed on takes the old rows out.");
        }
        if (table.kind() == TableKind.REPLACING || table.kind() == TableKind.COLLAPSING) {
            return text(
                    table.name()
                            + " keeps one row for each key, but a view sees every insert, so rows that were sent again, updated or cancelled were probably counted each time.");
        }
        return mutated(
                        source,
                        mutation -> mutation.deletedRows().isPresent(),
                        "Rows were deleted from %s on %s, which no view sees, so they are probably still counted.")
                .or(() -> updated(source, input, "that probably changed which rows count."))
                .orElseGet(() -> {
                    if (table.deduplicates() && !compared.plan().target().deduplicates()) {
                        return text(
                                table.name()
                                        + " drops repeated inserts and the target does not, so a retried insert was probably counted twice.");
                    }
                    boolean doubled = difference.slices().keySet().stream()
                            .map(slice -> compared.tracker()
                                    .latest(slice)
                                    .orElseThrow()
                                    .outcome()
                                    .counts())
                            .allMatch(counts ->
                                    compared.query().countsRows() && counts.actualRows() == 2 * counts.expectedRows());
                    if (doubled) {
                        return text(
                                "The range is counted exactly twice, so it was probably loaded twice, or a source partition was dropped and loaded again.");
                    }
                    if (source.history().lostParts()
                            && !table.isReplicated()
                            && difference.slices().keySet().stream().allMatch(slice -> slice.sourceRows() == 0)) {
                        return text(
                                "The source has no rows there, and its block numbers show that parts were dropped from it.");
                    }
                    return text(NO_TRACE
                            + "Usually a backfill overlapped the view, an earlier query had another filter, or something else wrote the target"
                            + (lineage.schema().showsEveryView()
                                    ? "."
                                    : ", such as a view that this user cannot see."));
                });
    }

    private Cause otherValues(DifferingSlices difference, ViewInput input, TableRange source) {
        Mismatch mismatch = difference.mismatch();
        return updated(source, input, "the target probably holds the old values.")
                .or(() -> mutated(
                        compared.ranges().target(),
                        mutation -> mutation.updates(Set.copyOf(mismatch.columns())),
                        "Rows of %s were updated on %s, which probably changed them."))
                .orElseGet(
                        () -> text(
                                classifier.isShift(mismatch)
                                                && mismatch.first() != mismatch.last()
                                                && compared.plan().comparison() instanceof Comparison.Groups
                                        ? "The totals are right and the keys are not, so some rows were probably written in another time zone, or by a query that computed its keys differently."
                                        : NO_TRACE
                                                + "Usually an earlier query or a backfill computed other values, or a column was added later."));
    }

    /** A DELETE that names dates can have touched only those. */
    private boolean deletesWithin(Mutation mutation, DifferingSlices difference) {
        TimeKey timeKey = compared.plan().timeKey();
        return mutation.deletedRows()
                .filter(where -> timeKey == null
                        || TimeConditions.mayHold(
                                where, timeKey, difference.slices().values(), lineage.schema()))
                .isPresent();
    }

    private Optional<Cause> updated(TableRange source, ViewInput input, String effect) {
        return mutated(
                source,
                mutation -> mutation.updates(input.analysis().sourceColumns()),
                "Rows of %s were updated on %s, which no view sees, so " + effect);
    }

    private Optional<Cause> mutated(TableRange table, Predicate<Mutation> kind, String sentence) {
        return table.history().mutations().stream()
                .filter(kind)
                .findFirst()
                .map(mutation -> new Cause(
                        sentence.formatted(
                                lineage.displayName(table.table().name()),
                                LocalDate.ofInstant(
                                        Instant.ofEpochSecond(mutation.createdAt()),
                                        lineage.schema().zone())),
                        mutation));
    }

    private static Cause text(String sentence) {
        return new Cause(sentence, null);
    }
}
