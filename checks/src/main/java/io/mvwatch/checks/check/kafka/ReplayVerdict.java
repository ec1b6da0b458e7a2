package io.mvwatch.checks.check.kafka;

import io.mvwatch.checks.check.CheckResult;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.query.ComparedKey;
import io.mvwatch.checks.compare.query.Comparer;
import io.mvwatch.checks.compare.query.ComparisonCounts;
import io.mvwatch.checks.compare.query.DifferenceKind;
import io.mvwatch.checks.compare.query.KeyTables;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.compare.recheck.MismatchRecheck;
import io.mvwatch.checks.compare.recheck.Outcome;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.Coverage;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.ReasonCode;
import io.mvwatch.checks.finding.Severity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Judges the comparison of replayed messages with a target. Rows that no replayed message explains never count, as the
 * target also holds what came before and after them.
 *
 * @param byOffset whether the target's rows were picked by the offsets that they store
 * @param lossCounts false where rows may rightly be absent: expired, or consumed by another server
 */
record ReplayVerdict(Comparer comparer, List<Span> spans, boolean byOffset, boolean lossCounts, String target) {
    private static final String OFFSETS = "offsets replayed";
    private static final Set<DifferenceKind> LOSSES = Set.of(DifferenceKind.LACKS);

    /** The offsets whose replay gave a finding; none for a finding of another check. */
    static List<Span> offsets(Finding finding) {
        return finding.evidence().facts().stream()
                .filter(fact -> fact.name().equals(OFFSETS))
                .flatMap(fact -> Span.in(fact.value()).stream())
                .toList();
    }

    CheckResult reach(MismatchRecheck recheck, Messages messages, long retained, Instant now) {
        Set<DifferenceKind> examined =
                byOffset ? Set.of(DifferenceKind.LACKS, DifferenceKind.EXCEEDS, DifferenceKind.VALUES) : LOSSES;
        Outcome outcome = recheck.compare(Selection.EVERYTHING, examined, Method.REPLAY);
        ComparisonCounts counts = outcome.counts();
        Mismatch mismatch = counts.mismatch(DifferenceKind.ALL);
        List<Finding> findings = findings(outcome, counts.mismatch(examined));
        long agreeing = counts.keys() - (mismatch.keys() - mismatch.orphans());
        List<Omission> leftOut = new ArrayList<>(comparer.query().plan().leftOut());
        if (!byOffset) {
            leftOut.add(new Omission(
                    Omission.Kind.METHOD, "repeated messages", "the target does not store _partition and _offset"));
        }
        if (messages.unparsedCount() > 0) {
            leftOut.add(new Omission(
                    Omission.Kind.RANGE, Figures.count(messages.unparsedCount(), "message"), "they cannot be parsed"));
        }
        double share = (double) Span.length(spans) / Math.max(1, retained);
        double judged = !findings.isEmpty() || counts.keys() == 0 ? 1 : (double) Math.max(0, agreeing) / counts.keys();
        double compared = Math.min(1, share * judged);
        Coverage coverage =
                new Coverage(Method.REPLAY, compared, compared, messages.decoded(), now, List.of(), leftOut);
        return new CheckResult(
                findings,
                doubt(outcome, counts.mismatch(examined), agreeing)
                        .filter(unused -> findings.isEmpty())
                        .<Assurance>map(doubt -> doubt.withCoverage(coverage))
                        .orElse(new Assurance.Verified(coverage)));
    }

    private Optional<Assurance.Inconclusive> doubt(Outcome outcome, Mismatch mismatch, long agreeing) {
        Outcome.Unsettled unsettled = outcome.unsettled();
        if (unsettled != null) {
            return Optional.of(Assurance.Inconclusive.of(
                    ReasonCode.UNSETTLED, "the target differs from the topic, but " + unsettled.why()));
        }
        if (!lossCounts && mismatch.keys() > mismatch.exceeding()) {
            return Optional.of(
                    Assurance.Inconclusive.of(
                                    ReasonCode.NOT_STORED,
                                    "its target lacks rows of the topic, which may have expired or gone to another server of the consumer group")
                            .withNextStep(
                                    "If several shards share the group, give each its own group and topic, or compare their rows with the topic by hand."));
        }
        return Optional.of(Assurance.Inconclusive.of(
                        ReasonCode.LIMIT, "no key of its target is fed by the replayed messages alone"))
                .filter(unused -> agreeing <= 0);
    }

    private List<Finding> findings(Outcome outcome, Mismatch mismatch) {
        List<Finding> findings = new ArrayList<>();
        long wrong = mismatch.keys() - mismatch.exceeding();
        if (lossCounts && wrong > 0) {
            boolean altered = byOffset && (mismatch.orphans() > 0 || mismatch.lacking() < wrong);
            findings.add(finding(
                    altered ? FindingCode.VALUE_MISMATCH : FindingCode.MISSING_ROWS,
                    target
                            + (altered
                                    ? " holds other values than the topic for "
                                    : " lacks what committed messages give for ")
                            + Figures.count(wrong, rowOrKey()) + ".",
                    "Nothing on the server shows why. "
                            + (altered
                                    ? "Usually the target was mutated, or the view's query changed, after the messages were consumed."
                                    : "Usually the view was detached while other views consumed, offsets were committed although the write failed, or rows were deleted."),
                    "Consume the offsets again, through a second Kafka table with a group of its own, before the topic's retention ends.",
                    difference(outcome, wrong, mismatch.missingRows(), key -> key.exceeding() == 0)));
        }
        if (repeats(mismatch) > 0) {
            findings.add(finding(
                    FindingCode.SURPLUS_ROWS,
                    target + " holds " + Figures.count(repeats(mismatch), rowOrKey())
                            + " more often than the topic does.",
                    "A block was probably written but not committed, after a failing view, a rebalance or a restart, and then consumed again.",
                    "Remove the repeats with OPTIMIZE TABLE … DEDUPLICATE, and fix the targets downstream. A ReplacingMergeTree sorted by partition and offset absorbs them.",
                    difference(
                            outcome,
                            repeats(mismatch),
                            mismatch.surplusRows(),
                            key -> key.exceeding() > key.orphans())));
        }
        return findings;
    }

    private Difference difference(Outcome outcome, long keys, long rows, Predicate<Mismatch> shown) {
        List<ComparedKey> examples = outcome.examples().stream()
                .filter(key -> shown.test(key.mismatch()))
                .toList();
        boolean wholeRows = comparer.query().plan().comparison() instanceof Comparison.Rows;
        return new Difference(
                null,
                keys,
                comparer.query().countsRows() ? rows : null,
                wholeRows
                        ? List.of()
                        : examples.stream()
                                .flatMap(key -> key.mismatch().columns().stream())
                                .distinct()
                                .toList(),
                KeyTables.of(comparer.query(), examples, column -> true));
    }

    private long repeats(Mismatch mismatch) {
        return byOffset ? mismatch.exceeding() - mismatch.orphans() : 0;
    }

    private String rowOrKey() {
        return comparer.query().plan().comparison() instanceof Comparison.Rows ? "row" : "key";
    }

    private Finding finding(FindingCode code, String summary, String cause, String advice, Difference difference) {
        String offsets = spans.stream()
                .filter(span -> span.length() > 0)
                .map(Span::label)
                .collect(Collectors.joining(", "));
        return new Finding(
                code,
                Severity.CRITICAL,
                "topic",
                summary,
                cause,
                new Evidence(List.of(Evidence.Fact.of(OFFSETS, offsets)), difference, null, null),
                advice,
                List.of(),
                null);
    }
}
