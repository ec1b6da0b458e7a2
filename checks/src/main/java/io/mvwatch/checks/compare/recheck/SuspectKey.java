package io.mvwatch.checks.compare.recheck;

import io.mvwatch.checks.compare.query.ComparedKey;
import io.mvwatch.checks.compare.query.DifferenceKind;

/** One key that differed when it was first read, followed through later reads. */
final class SuspectKey {
    private final ComparedKey first;
    private ComparedKey latest;
    private boolean confirmed;
    private boolean sameDifference = true;

    SuspectKey(ComparedKey first) {
        this.first = first;
        this.latest = first;
    }

    /** The key still differs after the wait. Inserts on their way cannot explain that if it has not moved, or not far enough. */
    void seenAfterWait(ComparedKey later) {
        confirmed = later.valueHash() == first.valueHash()
                || (later.kind() == DifferenceKind.LACKS
                        && later.actualValue() < Math.min(first.expectedValue(), later.expectedValue())
                        && first.actualValue() <= later.actualValue())
                || (later.kind() == DifferenceKind.EXCEEDS
                        && first.actualValue() > later.expectedValue()
                        && first.expectedValue() <= later.expectedValue());
        follow(later);
    }

    /** Nor can they if it has not moved since the read before, and none was running in between. */
    void seenAgain(ComparedKey later, boolean quietBetween) {
        confirmed = quietBetween && later.valueHash() == latest.valueHash();
        follow(later);
    }

    boolean isConfirmed() {
        return confirmed;
    }

    /** Whether it was off by just as much every time, which inserts on their way would hardly be. */
    boolean keptItsDifference() {
        return sameDifference && difference(first) != 0;
    }

    ComparedKey latest() {
        return latest;
    }

    private void follow(ComparedKey later) {
        sameDifference &= difference(later) == difference(first);
        latest = later;
    }

    private static double difference(ComparedKey key) {
        return key.expectedValue() - key.actualValue();
    }
}
