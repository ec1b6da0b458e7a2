package io.mvwatch.alerting.snapshot;

import io.mvwatch.checks.finding.Omission;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How well the agent sees one server.
 *
 * @param lastRound when the last successful round ended
 * @param blind present while the server cannot be read
 * @param busy whether data audits are paused because the server is under load
 * @param deadNodes the nodes of a cluster that did not answer, though others did
 * @param leftOut the checks that cannot run on this server
 */
public record ServerState(
        String name,
        @Nullable String version,
        Duration interval,
        @Nullable Instant lastRound,
        Duration roundDuration,
        @Nullable Blindness blind,
        boolean busy,
        List<String> deadNodes,
        List<Omission> leftOut) {
    private static final int MISSED_ROUNDS = 3;
    private static final Duration SLACK = Duration.ofSeconds(30);

    public record Blindness(Instant since, String reason) {}

    public static ServerState starting(String name, Duration interval, @Nullable Instant lastRound) {
        return new ServerState(name, null, interval, lastRound, Duration.ZERO, null, false, List.of(), List.of());
    }

    /** Whether this run of the agent has read the server, and still can. */
    public boolean reachable() {
        return version != null && blind == null;
    }

    public boolean stale(Instant now) {
        return lastRound != null
                && now.isAfter(
                        lastRound.plus(interval.multipliedBy(MISSED_ROUNDS)).plus(SLACK));
    }

    public ServerState blinded(String reason, Instant now) {
        Blindness blindness = new Blindness(blind == null ? now : blind.since(), reason);
        return new ServerState(name, version, interval, lastRound, roundDuration, blindness, false, List.of(), leftOut);
    }
}
