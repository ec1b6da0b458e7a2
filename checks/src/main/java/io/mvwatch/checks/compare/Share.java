package io.mvwatch.checks.compare;

import java.util.List;

/** The keys whose hash leaves the remainder {@code index} when divided by {@code of}. */
public record Share(int index, int of) {
    public static final Share WHOLE = new Share(0, 1);

    public List<Share> halves() {
        return List.of(new Share(index, 2 * of), new Share(index + of, 2 * of));
    }
}
