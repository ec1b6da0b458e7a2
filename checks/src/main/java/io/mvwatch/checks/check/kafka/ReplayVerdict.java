package io.mvwatch.checks.check.kafka;

import io.mvwatch.checks.check.Compared;
import io.mvwatch.checks.check.ComparisonOptions;
import io.mvwatch.checks.compare.plan.Comparison;
import io.mvwatch.checks.compare.query.Comparer;
import io.mvwatch.checks.compare.query.ComparisonCounts;
import io.mvwatch.checks.compare.query.ComparisonMode;
import io.mvwatch.checks.compare.query.HashBucket;
import io.mvwatch.checks.compare.query.Mismatch;
import io.mvwatch.checks.compare.query.Range;
import io.mvwatch.checks.compare.query.Selection;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Method;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.Verification;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Judges the comparison of replayed messages with a target. Rows that no replayed message explains never count, as the
 * target also holds what came before and after them.
 *
 * @param byOffset whether the target's rows were picked by the offsets that they store
 * @param lossCounts false where rows may rightly be absent: expired, or consumed by another server
 */
record ReplayVerdict(
        Comparer comparer, List<TopicReader.Span> spans, boolean byOffset, boolean lossCounts, String target) {
    private static final Selection LACKING =
            new Selection(List.of(Range.ALL), HashBucket.WHOLE, ComparisonMode.MISSING_ONLY);
    private static final int SPANS_SHOWN = 8;

    Compared reach(ComparisonOptions depth, Messages messages, long retained, Instant now) {
        ComparisonCounts counts = comparer.tallies(Selection.EVERYTHING).get(0);
        Mismatch mismatch = counts.mismatch();
        List<Finding> findings = List.of();
        if ((lossCounts && mismatch.keys() > mismatch.orphans()) || repeats(mismatch) > 0) {
            findings = findings(mismatch);
            if (!findings.isEmpty()) {
                depth.settle();
                counts = comparer.tallies(Selection.EVERYTHING).get(0);
                mismatch = counts.mismatch();
                findings = findings(mismatch);
            }
        }
        long agreeing = counts.keys() - (mismatch.keys() - mismatch.orphans());
        List<Omission> leftOut = new ArrayList<>(comparer.sql().plan().leftOut());
        if (!byOffset) {
            leftOut.add(new Omission(
                    Omission.Kind.METHOD, "repeated messages", "the target does not store _partition and _offset"));
        }
        if (messages.unparsedCount() > 0) {
            leftOut.add(new Omission(
                    Omission.Kind.RANGE, Figures.count(messages.unparsedCount(), "message"), "they cannot be parsed"));
        }
        String reason = !findings.isEmpty()
                ? null
                : !lossCounts && mismatch.lacking() > 0
                        ? "its target lacks rows of the topic, which may have expired or gone to another server of the consumer group"
                        : agreeing <= 0 ? "no key of its target is fed by the replayed messages alone" : null;
        double share =
                (double) spans.stream().mapToLong(TopicReader.Span::length).sum() / Math.max(1, retained);
        double judged = !findings.isEmpty() || counts.keys() == 0 ? 1 : (double) Math.max(0, agreeing) / counts.keys();
        return new Compared(
                new Verification(
                        Method.REPLAY,
                        reason,
                        null,
                        null,
                        Math.min(1, share * judged),
                        Math.min(1, share * judged),
                        messages.decoded(),
                        now,
                        List.of(),
                        leftOut),
                findings);
    }

    private List<Finding> findings(Mismatch mismatch) {
        List<Finding> findings = new ArrayList<>();
        Selection losses = byOffset ? Selection.EVERYTHING : LACKING;
        Mismatch lost = byOffset ? mismatch : comparer.tallies(LACKING).get(0).mismatch();
        long wrong = lost.keys() - lost.exceeding();
        if (lossCounts && wrong > 0) {
            boolean altered = byOffset && (lost.orphans() > 0 || lost.lacking() < wrong);
            findings.add(finding(
                    altered ? FindingCode.VALUE_MISMATCH : FindingCode.MISSING_ROWS,
                    target
                            + (altered
                                    ? " holds other values than the topic for "
                                    : " lacks what committed messages give for ")
                            + Figures.count(wrong, rowOrKey()) + ".",
                    altered
                            ? "The target was probably mutated, or the view's query changed, after the messages were consumed."
                            : "The view was probably detached while other views consumed, offsets were committed although the write failed, or rows were deleted.",
                    "Consume the offsets again, through a second Kafka table with a group of its own, before the topic's retention ends.",
                    Compared.difference(comparer, losses, wrong, lost.missingRows(), key -> key.exceeding() == 0)));
        }
        if (repeats(mismatch) > 0) {
            findings.add(finding(
                    FindingCode.SURPLUS_ROWS,
                    target + " holds " + Figures.count(repeats(mismatch), rowOrKey())
                            + " more often than the topic does.",
                    "A block was probably written but not committed, after a failing view, a rebalance or a restart, and then consumed again.",
                    "Remove the repeats with OPTIMIZE TABLE … DEDUPLICATE, and mend the targets downstream. A ReplacingMergeTree sorted by partition and offset absorbs them.",
                    Compared.difference(
                            comparer,
                            Selection.EVERYTHING,
                            repeats(mismatch),
                            mismatch.surplusRows(),
                            key -> key.exceeding() > key.orphans())));
        }
        return findings;
    }

    private long repeats(Mismatch mismatch) {
        return byOffset ? mismatch.exceeding() - mismatch.orphans() : 0;
    }

    private String rowOrKey() {
        return comparer.sql().plan().comparison() instanceof Comparison.Rows ? "row" : "key";
    }

    private Finding finding(FindingCode code, String summary, String cause, String advice, Difference difference) {
        String offsets = spans.stream()
                .limit(SPANS_SHOWN)
                .map(span -> span.partition().topic() + "/" + span.partition().partition() + " " + span.from() + " to "
                        + (span.to() - 1))
                .collect(Collectors.joining(", ", "", spans.size() > SPANS_SHOWN ? ", …" : ""));
        return new Finding(
                code,
                Severity.CRITICAL,
                "topic",
                summary,
                cause,
                new Evidence(List.of(Evidence.Fact.of("offsets replayed", offsets)), difference, null, null),
                advice,
                List.of(),
                null);
    }
}
