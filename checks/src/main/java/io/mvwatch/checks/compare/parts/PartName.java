package io.mvwatch.checks.compare.parts;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the name of a data part tells. {@code level} counts the merges that led to it. */
record PartName(String partition, long firstBlock, long lastBlock, long level, long mutation) {
    private static final Pattern NAME = Pattern.compile("(.+?)_(\\d{1,18})_(\\d{1,18})_(\\d{1,18})(?:_(\\d{1,18}))?");

    /** Where parts cannot be seen, the rows of each day stand in as a partition without blocks. */
    static PartName parse(String name) {
        Matcher parts = NAME.matcher(name);
        return parts.matches()
                ? new PartName(
                        parts.group(1),
                        Long.parseLong(parts.group(2)),
                        Long.parseLong(parts.group(3)),
                        Long.parseLong(parts.group(4)),
                        parts.group(5) == null ? 0 : Long.parseLong(parts.group(5)))
                : new PartName(name, 0, 0, 0, 0);
    }

    /** A lightweight UPDATE writes such a part, which may change any row. */
    boolean isPatch() {
        return partition.startsWith("patch-");
    }

    /** Whether merges made this part of the other, and no mutation has changed it since. */
    boolean mergedFrom(PartName other) {
        return partition.equals(other.partition)
                && firstBlock <= other.firstBlock
                && other.lastBlock <= lastBlock
                && mutation <= Math.max(other.mutation, other.firstBlock);
    }
}
