package io.mvwatch.checks.compare.query;

import java.util.List;

/** The keys whose hash leaves the remainder {@code index} when divided by {@code of}. */
public record HashBucket(int index, int of) {
    public static final HashBucket WHOLE = new HashBucket(0, 1);

    public List<HashBucket> halves() {
        return List.of(new HashBucket(index, 2 * of), new HashBucket(index + of, 2 * of));
    }
}
