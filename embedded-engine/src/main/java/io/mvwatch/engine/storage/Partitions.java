package io.mvwatch.engine.storage;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Parts by partition, each partition's from the oldest to the newest. */
final class Partitions {
    private final SortedMap<PartitionKey, List<Part>> parts = new TreeMap<>();
    private long byteSize;

    long byteSize() {
        return byteSize;
    }

    void add(PartitionKey key, Part part) {
        if (part.rows() > 0) {
            parts.computeIfAbsent(key, first -> new ArrayList<>()).add(part);
            byteSize += part.byteSize();
        }
    }

    void addAll(Map<PartitionKey, List<Part>> added) {
        added.forEach((key, list) -> list.forEach(part -> add(key, part)));
    }

    SortedMap<PartitionKey, List<Part>> select(Predicate<PartitionKey> wanted) {
        SortedMap<PartitionKey, List<Part>> found = new TreeMap<>();
        parts.forEach((key, list) -> {
            if (wanted.test(key)) {
                found.put(key, List.copyOf(list));
            }
        });
        return found;
    }

    SortedMap<PartitionKey, List<Part>> remove(Predicate<PartitionKey> wanted) {
        SortedMap<PartitionKey, List<Part>> found = select(wanted);
        found.forEach((key, list) -> {
            parts.remove(key);
            byteSize -= list.stream().mapToLong(Part::byteSize).sum();
        });
        return found;
    }

    /** Replaces the parts of some partitions: of all of them or, if a change fails, of none. */
    void replace(Predicate<PartitionKey> wanted, UnaryOperator<List<Part>> change) {
        SortedMap<PartitionKey, List<Part>> changed = select(wanted);
        changed.replaceAll((key, list) -> change.apply(list));
        remove(wanted);
        addAll(changed);
    }

    void forEach(BiConsumer<PartitionKey, Part> action) {
        parts.forEach((key, list) -> list.forEach(part -> action.accept(key, part)));
    }

    List<Part> all() {
        return parts.values().stream().flatMap(List::stream).toList();
    }
}
