package io.mvwatch.agent.cli;

import io.mvwatch.agent.config.ViewRules;
import io.mvwatch.alerting.difference.AcceptedDifferences;
import io.mvwatch.alerting.history.Acceptances;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.store.StoreException;
import io.mvwatch.checks.finding.AuditReport;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The differences that {@code audit} accepts: those of the configuration, and those accepted on the agent's dashboard. */
record KnownDifferences(String server, ViewRules rules, List<Acceptances.Entry> stored) {
    /** A store that cannot be read accepts nothing, which errs towards an alarm. */
    static KnownDifferences read(String server, ViewRules rules, Path dataDirectory, PrintWriter err) {
        try {
            return new KnownDifferences(server, rules, Acceptances.in(dataDirectory));
        } catch (StoreException e) {
            Errors.warn("Differences that were accepted on the dashboard are not known. " + e.getMessage(), err);
            return new KnownDifferences(server, rules, List.of());
        }
    }

    AuditReport applyTo(AuditReport report) {
        return AcceptedDifferences.applyTo(
                report,
                view -> Stream.concat(
                                rules.of(server, view.qualifiedName()).accepted().stream(),
                                stored.stream()
                                        .filter(entry -> entry.view().equals(ViewId.of(server, view)))
                                        .map(Acceptances.Entry::difference))
                        .toList());
    }
}
