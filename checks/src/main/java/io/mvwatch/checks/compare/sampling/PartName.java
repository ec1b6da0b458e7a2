package io.mvwatch.checks.compare.sampling;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the name of a data part tells. Merges change none of it for a partition as a whole. */
record PartName(String partition, long firstBlock, long lastBlock, long mutation) {
    private static final Pattern NAME = Pattern.compile("(.+?)_(\\d{1,18})_(\\d{1,18})_\\d+(?:_(\\d{1,18}))?");

    /** Where parts cannot be seen, the rows of each day stand in as a partition without blocks. */
    static PartName parse(String name) {
        Matcher parts = NAME.matcher(name);
        return parts.matches()
                ? new PartName(
                        parts.group(1),
                        Long.parseLong(parts.group(2)),
                        Long.parseLong(parts.group(3)),
                        parts.group(4) == null ? 0 : Long.parseLong(parts.group(4)))
                : new PartName(name, 0, 0, 0);
    }
}
