package io.mvwatch.alerting.notify;

import io.mvwatch.checks.finding.Labelled;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a receiver's messages go. */
public sealed interface Channel {
    record Webhook(Secret url, @Nullable Secret bearerToken) implements Channel {}

    record Slack(Secret url) implements Channel {}

    /** With {@code rowValues}, an attached report shows example rows and exception texts. */
    record Email(
            String host,
            int port,
            Encryption encryption,
            @Nullable String user,
            @Nullable Secret password,
            String from,
            List<String> to,
            boolean rowValues)
            implements Channel {}

    enum Encryption implements Labelled {
        STARTTLS,
        TLS,
        NONE
    }
}
