package io.mvwatch.alerting.history;

import io.mvwatch.checks.finding.Status;
import java.util.List;
import java.util.stream.Stream;

/** How many views have each status. */
public record StatusCounts(int failing, int atRisk, int unverified, int healthy) {
    public static StatusCounts of(Stream<Status> statuses) {
        int[] counts = new int[Status.values().length];
        List<Status> order = List.of(Status.FAILING, Status.AT_RISK, Status.UNVERIFIED, Status.HEALTHY);
        statuses.forEach(status -> counts[order.indexOf(status)]++);
        return new StatusCounts(counts[0], counts[1], counts[2], counts[3]);
    }

    public int count(Status status) {
        return switch (status) {
            case FAILING -> failing;
            case AT_RISK -> atRisk;
            case UNVERIFIED -> unverified;
            case HEALTHY -> healthy;
        };
    }

    public int total() {
        return failing + atRisk + unverified + healthy;
    }

    public String sentence() {
        return failing + " failing, " + atRisk + " at risk, " + unverified + " unverified, " + healthy + " healthy";
    }
}
