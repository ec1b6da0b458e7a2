package io.mvwatch.alerting.notify;

import io.mvwatch.checks.finding.Severity;
import java.util.Map;

/**
 * Someone to tell, and what they want to hear.
 *
 * @param severity the mildest severity that is sent
 * @param labels a view must have all of these
 */
public record Receiver(String name, Channel channel, Severity severity, Map<String, String> labels) {
    boolean wants(Notice.Change change) {
        return change.severity().compareTo(severity) <= 0
                && change.labels().entrySet().containsAll(labels.entrySet());
    }
}
