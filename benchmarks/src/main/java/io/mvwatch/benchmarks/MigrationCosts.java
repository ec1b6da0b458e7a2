package io.mvwatch.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Times {@code ./mvwatch check}, with the start of Java, on 200 migrations that leave 50 views. */
public final class MigrationCosts {
    private static final int PIPELINES = 10;
    private static final int VIEWS = 5;
    private static final int FILES = 200;
    private static final int RUNS = 5;

    private MigrationCosts() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path folder = Files.createDirectories(Path.of("benchmarks/target/migrations"));
        List<String> migrations = migrations();
        for (int index = 0; index < FILES; index++) {
            Files.writeString(folder.resolve((index + 1) + "_step.up.sql"), migrations.get(index));
        }
        for (List<String> flags : List.of(
                List.of("--from", "200"), List.of("--from", "191"), List.<String>of(), List.of("--from", "11"))) {
            double[] seconds = new double[RUNS];
            for (int run = 0; run < RUNS; run++) {
                seconds[run] = time(Stream.concat(
                                Stream.of("./mvwatch", "check", folder.toString(), "--fail-on", "unverified"),
                                flags.stream())
                        .toList());
            }
            Arrays.sort(seconds);
            System.out.printf(Locale.ROOT, "check %-10s %.1f s%n", String.join(" ", flags), seconds[RUNS / 2]);
        }
    }

    private static double time(List<String> command) throws IOException, InterruptedException {
        long start = System.nanoTime();
        int exit = new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start()
                .waitFor();
        if (exit != 0) {
            throw new IllegalStateException("Not every view is healthy in " + command);
        }
        return (System.nanoTime() - start) / 1e9;
    }

    /** Sources, then a target and a view each, then changes of the sources, and at last one more sum for each view. */
    private static List<String> migrations() {
        List<String> files = new ArrayList<>();
        for (int source = 0; source < PIPELINES; source++) {
            files.add("""
                    CREATE TABLE events%d (ts DateTime, tenant UInt32, kind LowCardinality(String), user UInt64, cents UInt32, ms UInt32, tags Map(String, String), body String)
                    ENGINE = MergeTree PARTITION BY toYYYYMM(ts) ORDER BY (tenant, ts)""".formatted(source));
        }
        int views = PIPELINES * VIEWS;
        for (int view = 0; view < views; view++) {
            files.add("""
                    CREATE TABLE rollup%d (hour DateTime, tenant UInt32, page String, events SimpleAggregateFunction(sum, UInt64), users AggregateFunction(uniq, UInt64))
                    ENGINE = AggregatingMergeTree ORDER BY (tenant, page, hour)""".formatted(view));
            files.add("CREATE MATERIALIZED VIEW rollup%d_mv TO rollup%1$d AS %s".formatted(view, query(view, "")));
        }
        while (files.size() < FILES - views) {
            files.add(
                    "ALTER TABLE events%d ADD COLUMN extra%d String".formatted(files.size() % PIPELINES, files.size()));
        }
        for (int view = 0; view < views; view++) {
            files.add(
                    "ALTER TABLE rollup%d ADD COLUMN cents SimpleAggregateFunction(sum, UInt64);%nALTER TABLE rollup%1$d_mv MODIFY QUERY %s"
                            .formatted(view, query(view, ", sum(cents) AS cents")));
        }
        return files;
    }

    private static String query(int view, String more) {
        return "SELECT toStartOfHour(ts) AS hour, tenant, JSONExtractString(body, 'page') AS page, count() AS events, uniqState(user) AS users%s FROM events%d WHERE kind = 'kind%d' AND tags['env'] = 'live' GROUP BY hour, tenant, page"
                .formatted(more, view % PIPELINES, view);
    }
}
