package io.mvwatch.checks.check.system;

import io.mvwatch.checks.check.kafka.KafkaOptions;
import java.time.Duration;

/** The thresholds of the cheap checks; {@code refreshGrace} is how late a refresh may be. */
public record SystemCheckOptions(KafkaOptions kafka, Duration refreshGrace, ActivityOptions activity) {
    public static final SystemCheckOptions DEFAULT =
            new SystemCheckOptions(KafkaOptions.DEFAULT, Duration.ofMinutes(2), ActivityOptions.DEFAULT);

    public SystemCheckOptions withKafka(KafkaOptions options) {
        return new SystemCheckOptions(options, refreshGrace, activity);
    }
}
