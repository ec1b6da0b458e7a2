package io.mvwatch.checks.check.kafka;

import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.common.TopicPartition;

/** The offsets of a partition from {@code from} up to, but not including, {@code to}. */
record Span(TopicPartition partition, long from, long to) {
    private static final Pattern TEXT = Pattern.compile("([\\w.-]+)/(\\d+) (\\d+) to (\\d+)");

    /** The spans in a text that lists their {@link #label}s. */
    static List<Span> in(String text) {
        return TEXT.matcher(text)
                .results()
                .map(span -> new Span(
                        new TopicPartition(span.group(1), Integer.parseInt(span.group(2))),
                        Long.parseLong(span.group(3)),
                        Long.parseLong(span.group(4)) + 1))
                .toList();
    }

    /** The offsets that are in both lists. */
    static List<Span> common(List<Span> some, List<Span> others) {
        return some.stream()
                .flatMap(one -> others.stream()
                        .filter(other -> other.partition.equals(one.partition))
                        .map(other ->
                                new Span(one.partition, Math.max(one.from, other.from), Math.min(one.to, other.to))))
                .filter(span -> span.length() > 0)
                .toList();
    }

    static long length(List<Span> spans) {
        return spans.stream().mapToLong(span -> span.length()).sum();
    }

    long length() {
        return Math.max(0, to - from);
    }

    Span startingAt(long offset) {
        return new Span(partition, Math.max(from, offset), to);
    }

    String label() {
        return partition.topic() + "/" + partition.partition() + " " + from + " to " + (to - 1);
    }
}
