package io.mvwatch.alerting.metrics;

import java.util.Locale;

/** The gauges that the agent exports. */
enum Metric {
    VIEW_STATUS("1 for the view's current status and 0 for the others"),
    VIEW_FINDINGS("Open findings"),
    VIEW_UNVERIFIED("1 while the view's data is not verified, with the kind of reason"),
    VIEW_ACCEPTED_DIFFERENCES("Known differences that have been accepted"),
    VIEW_COVERAGE_RATIO("Share of comparable source rows that were compared key by key"),
    VIEW_TOTALLED_RATIO("Share of comparable source rows whose totals were compared"),
    VIEW_EXPECTED_ROWS("Rows that the target should account for in the compared slices"),
    VIEW_ACTUAL_ROWS("Rows that the target does account for in the compared slices"),
    VIEW_VERIFICATION_AGE_SECONDS("Time since the view's data was last compared or found unchanged"),
    KAFKA_LAG_MESSAGES("Messages not yet consumed, over the partitions whose lag is known"),
    REFRESH_AGE_SECONDS("Time since the last successful refresh"),
    SERVER_REACHABLE("1 if the last round could read the server; absent outside its hours"),
    SERVER_PAUSED("1 outside the server's hours, when the agent sends it no query"),
    SERVER_UNREACHABLE_NODES("Nodes of a cluster that did not answer, though others did"),
    SERVER_BUSY("1 while data audits are paused because the server is under load"),
    ROUND_AGE_SECONDS("Time since the last successful round, or since the agent started"),
    ROUND_DURATION_SECONDS("Duration of the last successful round"),
    ROUND_INTERVAL_SECONDS("Configured time between rounds"),
    STORE_WRITABLE("0 from a failed write of history until a round passes without one"),
    WARNINGS("Problems with the configuration or the data directory, such as a failed reload"),
    NOTIFICATIONS_PENDING("Messages that a receiver has not yet accepted");

    private final String help;

    Metric(String help) {
        this.help = help;
    }

    String exportedName() {
        return "mvwatch_" + name().toLowerCase(Locale.ROOT);
    }

    String help() {
        return help;
    }
}
