package io.mvwatch.checks.compare.retention;

import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.compare.query.DifferenceKind;
import io.mvwatch.checks.compare.query.Range;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a difference means in each range of history, given the rows that either side may have forgotten. */
public record Retention(List<RetentionRange> ranges, boolean monotone) {
    public enum Meaning {
        /** Both sides are complete as far as it matters, so the difference is real. */
        FAULT,
        /** It may be a fault, or rows that one side has forgotten. */
        DOUBT,
        /** One side is known to have forgotten such rows. */
        EXPECTED
    }

    /** The kinds of difference that have this meaning in a range. */
    public Set<DifferenceKind> kinds(Range range, Meaning meaning) {
        return DifferenceKind.ALL.stream()
                .filter(kind -> meaning(range, kind) == meaning)
                .collect(toSet());
    }

    /** The kinds of difference that matter in a range, and so have to be confirmed. */
    public Set<DifferenceKind> examined(Range range) {
        return DifferenceKind.ALL.stream()
                .filter(kind -> meaning(range, kind) != Meaning.EXPECTED)
                .collect(toSet());
    }

    public Meaning meaning(Range range, DifferenceKind kind) {
        RetentionRange excuse = excuse(range, kind).orElse(null);
        // Rows that a source has forgotten can have cancelled a key of the target, but that is never to be expected.
        boolean certain = excuse != null
                && excuse.state() != RetentionRange.State.UNKNOWN
                && !(excuse.side() == RetentionRange.Side.SOURCE && kind == DifferenceKind.LACKS);
        if (kind == DifferenceKind.EXPIRED || certain) {
            return Meaning.EXPECTED;
        }
        return excuse != null || kind == DifferenceKind.STALE ? Meaning.DOUBT : Meaning.FAULT;
    }

    /** The strongest reason why such a difference may be no fault. */
    public Optional<RetentionRange> excuse(Range range, DifferenceKind kind) {
        return ranges.stream()
                .filter(each -> each.range().overlaps(range) && each.explains(kind, monotone))
                .min(Comparator.comparing((RetentionRange each) -> each.state() == RetentionRange.State.UNKNOWN)
                        .thenComparing(each -> each.side() == RetentionRange.Side.SOURCE));
    }

    public boolean excludes(Range range) {
        return ranges.stream()
                .anyMatch(each -> each.state().isSkipped() && each.range().overlaps(range));
    }

    /** Why the source may lack rows in a range. */
    public Optional<RetentionRange> sourceGap(Range range) {
        return ranges.stream()
                .filter(each -> each.side() != RetentionRange.Side.TARGET
                        && each.range().overlaps(range))
                .findFirst();
    }

    /** The positions at which a difference changes its meaning. */
    public Stream<Long> bounds() {
        return ranges.stream()
                .flatMap(each -> Stream.of(each.range().from(), each.range().to()));
    }

    public Retention with(List<RetentionRange> more) {
        return new Retention(
                Stream.concat(ranges.stream(), more.stream()).distinct().toList(), monotone);
    }
}
