package io.mvwatch.alerting.notify;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.mvwatch.alerting.history.Resolution;
import io.mvwatch.alerting.history.StatusCounts;
import io.mvwatch.alerting.history.TrackedFinding;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Labelled;
import io.mvwatch.checks.finding.Severity;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One message. This is also the body of a webhook, where links are added. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Notice.Findings.class, name = "findings"),
    @JsonSubTypes.Type(value = Notice.Blind.class, name = "blind"),
    @JsonSubTypes.Type(value = Notice.Recovered.class, name = "recovered"),
    @JsonSubTypes.Type(value = Notice.Report.class, name = "report")
})
public sealed interface Notice {
    record Findings(List<Change> changes) implements Notice {}

    record Blind(String server, Instant since, String reason) implements Notice {}

    record Recovered(String server) implements Notice {}

    record Report(
            int id, String schedule, Instant createdAt, StatusCounts views, int opened, int resolved, int stillOpen)
            implements Notice {}

    enum Event implements Labelled {
        OPENED,
        WORSENED,
        RESOLVED
    }

    /**
     * What became of one finding.
     *
     * @param severity for a resolved finding the worst that was announced, so that the same receivers hear of it
     * @param resolution why a resolved finding has ended
     */
    record Change(
            Event event,
            @Nullable Resolution resolution,
            int findingId,
            ViewId view,
            FindingCode code,
            Severity severity,
            String summary,
            Instant since,
            Map<String, String> labels) {
        public static Change of(Event event, TrackedFinding tracked, Severity severity, Map<String, String> labels) {
            Finding finding = tracked.finding();
            return new Change(
                    event,
                    tracked.resolution(),
                    tracked.id(),
                    tracked.view(),
                    finding.code(),
                    severity,
                    finding.summary(),
                    tracked.since(),
                    labels);
        }
    }
}
