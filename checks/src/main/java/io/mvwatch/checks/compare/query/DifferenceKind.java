package io.mvwatch.checks.compare.query;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How one key differs. Whether that is a fault depends on which side may have forgotten rows. */
public enum DifferenceKind {
    /** The target lacks the key, or shows less for it. */
    LACKS(1),
    /** Only the target has the key, or it shows more. */
    EXCEEDS(2),
    /** Both have as much, with other values. */
    VALUES(3),
    /** The target keeps a row that a view wrote, but apparently not the one that was written last. */
    STALE(4),
    /** The target's TTL can have removed something of this very key. */
    EXPIRED(5);

    public static final Set<DifferenceKind> ALL = Set.of(values());

    private final int number;

    DifferenceKind(int number) {
        this.number = number;
    }

    /** Absent for 0, which in SQL stands for a key that agrees. */
    static @Nullable DifferenceKind of(int number) {
        return ALL.stream().filter(kind -> kind.number == number).findFirst().orElse(null);
    }

    int number() {
        return number;
    }
}
