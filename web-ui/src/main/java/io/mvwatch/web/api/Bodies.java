package io.mvwatch.web.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.mvwatch.alerting.drift.DefinitionChange;
import io.mvwatch.alerting.history.Acceptances;
import io.mvwatch.alerting.history.RefreshLog;
import io.mvwatch.alerting.history.Resolution;
import io.mvwatch.alerting.history.RoundLog;
import io.mvwatch.alerting.history.Silence;
import io.mvwatch.alerting.history.StatusCounts;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.notify.Notice;
import io.mvwatch.alerting.snapshot.ServerState;
import io.mvwatch.alerting.snapshot.ViewJson;
import io.mvwatch.checks.finding.ConsumerState;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.Omission;
import io.mvwatch.checks.finding.Pipeline;
import io.mvwatch.checks.finding.RefreshState;
import io.mvwatch.checks.finding.SliceReport;
import io.mvwatch.web.lineage.Lineage;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The shapes of the API's answers. */
final class Bodies {
    private Bodies() {}

    record AgentStatus(
            StatusCounts views,
            List<Server> servers,
            @Nullable String storeProblem,
            List<String> warnings) {}

    record Server(@JsonUnwrapped ServerState state, boolean reachable, boolean stale, boolean paused) {}

    record Views(List<ViewJson> views, int total, @Nullable Integer next, List<Server> servers) {}

    record View(
            @JsonUnwrapped ViewJson view,
            Pipeline pipeline,
            List<SliceReport> slices,
            List<Omission> leftOut,
            List<String> failingUpstream,
            @Nullable ConsumerState consumer,
            @Nullable RefreshState refresh,
            List<RefreshLog.Refresh> refreshes,
            List<DefinitionChange> changes) {}

    record Graph(List<Lineage.Node> nodes, List<Lineage.Edge> edges) {}

    record Graphs(
            List<Graph> pipelines, int total, @Nullable Integer next) {}

    record PastFinding(
            int id,
            ViewId view,
            @JsonUnwrapped Finding finding,
            Instant since,
            @Nullable Instant resolvedAt,
            @Nullable Resolution resolution) {}

    record FindingList(
            List<PastFinding> findings, int total, @Nullable Integer next) {}

    record RoundList(
            List<RoundLog.Round> rounds,
            int total,
            @Nullable Integer next) {}

    record SilenceList(
            List<Silence> silences, int total, @Nullable Integer next) {}

    record AcceptanceList(
            List<Acceptances.Entry> acceptances,
            int total,
            @Nullable Integer next) {}

    record ReportList(
            List<Notice.Report> reports,
            int total,
            @Nullable Integer next) {}

    record Ended(int id) {}

    record Problem(String error) {}
}
