package io.mvwatch.agent.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.mvwatch.sandbox.Sandbox;
import io.mvwatch.sandbox.testing.Fault;
import io.mvwatch.sandbox.testing.FaultyProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Runs an agent for some minutes under inserts, while results are cut and ClickHouse is killed and restarted. It fails on
 * any alarm, and if heap, threads or connections grow. It reads /proc, so it needs Linux. Start it with scripts/soak.
 */
public final class Soak {
    private static final Duration BETWEEN_KILLS = Duration.ofSeconds(45);
    private static final Duration BETWEEN_SAMPLES = Duration.ofSeconds(10);
    private static final double SHARE_OF_RESULTS_CUT = 0.01;

    private record Sample(long heapBytes, long threads, long sockets) {}

    private final Random random = new Random(1);
    private final List<Sample> samples = new ArrayList<>();
    private int kills;
    private int inserts;

    private Soak() {}

    public static void main(String[] arguments) throws Exception {
        try (Sandbox server = Sandbox.start();
                FaultyProxy proxy = FaultyProxy.before(server)) {
            new Soak().run(server, proxy, Duration.ofMinutes(Long.parseLong(arguments[0])));
        }
    }

    private void run(Sandbox server, FaultyProxy proxy, Duration length) throws Exception {
        Trips.create(server);
        server.execute("""
                CREATE TABLE monthly (month Date, trips UInt64) ENGINE = SummingMergeTree ORDER BY month;
                CREATE MATERIALIZED VIEW monthly_mv TO monthly AS SELECT toStartOfMonth(day) AS month, sum(trips) AS trips FROM daily GROUP BY month;
                INSERT INTO monthly SELECT toStartOfMonth(day), sum(trips) FROM daily GROUP BY 1;
                CREATE MATERIALIZED VIEW docks_mv ENGINE = AggregatingMergeTree ORDER BY hour POPULATE
                AS SELECT toStartOfHour(at) AS hour, uniqState(dock) AS docks FROM trips GROUP BY hour;
                """);
        Path directory = Files.createTempDirectory(Files.createDirectories(Path.of("target")), "soak");
        Path configuration = Files.writeString(
                directory.resolve("mvwatch.yaml"),
                "url: '" + proxy.url() + "'\ndata-dir: data\ninterval: 1s\nweb: {port: 0}\n");
        System.out.println(
                "The agent's log is " + directory.resolve("agent.log").toAbsolutePath());
        try (AgentProcess agent = new AgentProcess(configuration)) {
            Dashboard dashboard = agent.dashboard();
            dashboard.awaitStatus("daily_mv", "healthy");
            proxy.on(sql -> random.nextDouble() < SHARE_OF_RESULTS_CUT, Fault.cutMidResult());
            disturb(server, agent, Instant.now().plus(length));
            proxy.heal();
            for (String view : List.of("daily_mv", "monthly_mv", "docks_mv")) {
                dashboard.awaitStatus(view, "healthy");
            }
            List<JsonNode> alarms = dashboard
                    .json("findings?state=all")
                    .get("findings")
                    .valueStream()
                    .filter(finding -> !finding.get("severity").asText().equals("info"))
                    .toList();
            System.out.printf(
                    "%d rounds, %d inserts, %d kills, %d alarms%n",
                    dashboard.json("rounds").get("total").asInt(), inserts, kills, alarms.size());
            assertThat(alarms).as("false alarms").isEmpty();
            assertNoGrowth("heap bytes", Sample::heapBytes, 4 << 20);
            assertNoGrowth("threads", Sample::threads, 8);
            assertNoGrowth("sockets", Sample::sockets, 8);
            Trips.loseRows(server);
            dashboard.awaitStatus("daily_mv", "failing");
            System.out.println("A real loss at the end was found.");
        }
    }

    private void disturb(Sandbox server, AgentProcess agent, Instant end) throws Exception {
        Instant nextKill = Instant.now().plus(BETWEEN_KILLS);
        Instant nextSample = Instant.now();
        while (Instant.now().isBefore(end)) {
            int daysLate = random.nextInt(10) == 0 ? random.nextInt(5) : 0;
            server.execute("INSERT INTO trips SELECT now() - " + daysLate
                    + " * 86400, toString(number % 7) FROM numbers(200)");
            inserts++;
            Thread.sleep(random.nextInt(1000));
            // A kill in the middle of an insert could really lose rows, and then an alarm would be right.
            if (Instant.now().isAfter(nextKill)) {
                server.kill();
                Thread.sleep(3000);
                server.restart();
                kills++;
                nextKill = Instant.now().plus(BETWEEN_KILLS);
            }
            if (Instant.now().isAfter(nextSample)) {
                agent.dashboard().text("");
                agent.dashboard().text("metrics");
                samples.add(sample(agent.process().pid()));
                nextSample = Instant.now().plus(BETWEEN_SAMPLES);
            }
        }
    }

    /** The first third is warm-up. Minima leave out what a round holds only for a moment. */
    private void assertNoGrowth(String what, ToLongFunction<Sample> measure, long slack) {
        int third = samples.size() / 3;
        long middle = samples.subList(third, 2 * third).stream()
                .mapToLong(measure)
                .min()
                .orElseThrow();
        long last = samples.subList(2 * third, samples.size()).stream()
                .mapToLong(measure)
                .min()
                .orElseThrow();
        System.out.printf(Locale.ROOT, "%s: %,d in the second third, %,d in the last%n", what, middle, last);
        assertThat(last).as(what).isLessThanOrEqualTo(middle + slack);
    }

    private static Sample sample(long pid) throws IOException {
        // The histogram follows a full collection, and its last line is the total.
        Process histogram = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                        String.valueOf(pid),
                        "GC.class_histogram")
                .start();
        String output = new String(histogram.getInputStream().readAllBytes(), UTF_8).strip();
        try (Stream<Path> threads = Files.list(Path.of("/proc/" + pid + "/task"));
                Stream<Path> files = Files.list(Path.of("/proc/" + pid + "/fd"))) {
            return new Sample(
                    Long.parseLong(output.substring(output.lastIndexOf(' ') + 1)),
                    threads.count(),
                    files.filter(Soak::isSocket).count());
        }
    }

    private static boolean isSocket(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString().startsWith("socket:");
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }
}
