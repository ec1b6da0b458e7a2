package io.mvwatch.web;

import static org.assertj.core.api.Assertions.assertThat;

import io.mvwatch.checks.finding.ViewReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Times pages over HTTP on loopback, with 2,000 views of which one in ten is failing. See docs/performance.md. */
public final class OverviewBenchmark {
    private static final int VIEWS = 2000;
    private static final int WARM_UP = 30;
    private static final int REQUESTS = 50;

    private OverviewBenchmark() {}

    public static void main(String[] arguments) throws IOException {
        try (Served served =
                new Served(Files.createTempDirectory(Files.createDirectories(Path.of("target")), "benchmark"))) {
            served.round(IntStream.range(0, VIEWS)
                    .mapToObj(view -> view % 10 == 0
                            ? Samples.failing("view_" + view, "shop.source_" + view / 5, "shop.target_" + view)
                            : Samples.healthy("view_" + view, "shop.source_" + view / 5, "shop.target_" + view))
                    .toArray(ViewReport[]::new));
            for (String path : List.of("/", "/?q=view_19", "/lineage", "/api/v1/views?limit=2000", "/metrics")) {
                double[] millis = IntStream.range(0, WARM_UP + REQUESTS)
                        .mapToDouble(request -> time(served, path))
                        .toArray();
                Arrays.sort(millis, WARM_UP, millis.length);
                System.out.printf(
                        Locale.ROOT,
                        "%-28s median %4.0f ms, slowest %4.0f ms%n",
                        path,
                        millis[WARM_UP + REQUESTS / 2],
                        millis[millis.length - 1]);
            }
        }
    }

    private static double time(Served served, String path) {
        long start = System.nanoTime();
        assertThat(served.get(path).statusCode()).isEqualTo(200);
        return (System.nanoTime() - start) / 1e6;
    }
}
