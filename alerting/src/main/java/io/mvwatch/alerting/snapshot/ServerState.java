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
 * @param pausedUntil when its hours begin or began again, if no round has ended since they ended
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
        @Nullable Instant pausedUntil,
        boolean busy,
        List<String> deadNodes,
        List<Omission> leftOut) {
    private static final int MISSED_ROUNDS = 3;
    private static final Duration SLACK = Duration.ofSeconds(5);

    public record Blindness(Instant since, String reason) {}

    public static ServerState starting(String name, Duration interval, @Nullable Instant lastRound) {
        return new ServerState(name, null, interval, lastRound, Duration.ZERO, null, null, false, List.of(), List.of());
    }

    /** Whether this run of the agent has read the server, and still can. */
    public boolean reachable() {
        return version != null && blind == null;
    }

    /** Whether the agent is outside its hours, and sends the server no query. */
    public boolean paused(Instant now) {
        return pausedUntil != null && now.isBefore(pausedUntil);
    }

    /** Whether three rounds should have ended since the last one did. */
    public boolean stale(Instant now) {
        Instant expectedSince = pausedUntil == null ? lastRound : pausedUntil;
        return expectedSince != null
                && now.isAfter(expectedSince
                        .plus(interval.plus(roundDuration).multipliedBy(MISSED_ROUNDS))
                        .plus(SLACK));
    }

    public ServerState blinded(String reason, Instant now) {
        Blindness blindness = new Blindness(blind == null ? now : blind.since(), reason);
        return new ServerState(
                name, version, interval, lastRound, roundDuration, blindness, null, false, List.of(), leftOut);
    }

    public ServerState pausedTill(Instant time) {
        return new ServerState(
                name,
                blind == null ? version : null,
                interval,
                lastRound,
                roundDuration,
                null,
                time,
                false,
                List.of(),
                leftOut);
    }

    public ServerState withInterval(Duration newInterval) {
        return new ServerState(
                name, version, newInterval, lastRound, roundDuration, blind, pausedUntil, busy, deadNodes, leftOut);
    }
}
