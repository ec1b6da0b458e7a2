package io.mvwatch.checks.signs;

import io.mvwatch.checks.activity.ActivityOptions;
import io.mvwatch.checks.kafka.KafkaOptions;
import java.time.Duration;

/** The thresholds of the cheap checks; {@code refreshGrace} is how late a refresh may be. */
public record SignsOptions(KafkaOptions kafka, Duration refreshGrace, ActivityOptions activity) {
    public static final SignsOptions DEFAULT =
            new SignsOptions(KafkaOptions.DEFAULT, Duration.ofMinutes(2), ActivityOptions.DEFAULT);

    public SignsOptions withKafka(KafkaOptions options) {
        return new SignsOptions(options, refreshGrace, activity);
    }

    public SignsOptions withRefreshGrace(Duration grace) {
        return new SignsOptions(kafka, grace, activity);
    }

    public SignsOptions withActivity(ActivityOptions options) {
        return new SignsOptions(kafka, refreshGrace, options);
    }
}
