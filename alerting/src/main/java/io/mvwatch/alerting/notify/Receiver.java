package io.mvwatch.alerting.notify;

import io.mvwatch.checks.finding.Severity;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Someone to tell, and what they want to hear.
 *
 * @param severity the mildest severity that is sent
 * @param labels a view must have all of these
 * @param proxy through which to reach it
 */
public record Receiver(
        String name,
        Channel channel,
        Severity severity,
        Map<String, String> labels,
        @Nullable Proxy proxy) {
    /** An HTTP proxy, or with {@code socks} a SOCKS5 one. */
    public record Proxy(
            boolean socks,
            String host,
            int port,
            @Nullable String user,
            @Nullable Secret password) {}

    public boolean wantsViewWith(Map<String, String> viewLabels) {
        return viewLabels.entrySet().containsAll(labels.entrySet());
    }

    boolean wants(Notice.Change change) {
        return change.severity().compareTo(severity) <= 0 && wantsViewWith(change.labels());
    }
}
