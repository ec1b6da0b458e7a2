package io.mvwatch.agent.cli;

import io.mvwatch.agent.config.AgentConfiguration;
import io.mvwatch.agent.config.KnownViews;
import io.mvwatch.agent.config.ServerEntry;
import io.mvwatch.checks.audit.Auditor;
import io.mvwatch.checks.clickhouse.QueryFailure;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** {@code agent --check}: looks for the settings of a valid configuration that match nothing. It opens no store and no port. */
final class ConfigurationCheck {
    private ConfigurationCheck() {}

    static List<String> warnings(AgentConfiguration configuration) {
        List<String> warnings = new ArrayList<>();
        Map<String, List<String>> views = new HashMap<>();
        for (ServerEntry server : configuration.audits().servers()) {
            if (configuration.hoursOf(server.name()).pausedUntil(Instant.now()).isPresent()) {
                warnings.add("The patterns were not checked, since " + server.name() + " is outside its hours.");
                continue;
            }
            try (Auditor auditor = Auditor.open(
                    server.nodes(), server.cluster(), configuration.audits().optionsFor(server))) {
                views.put(server.name(), KnownViews.namesIn(auditor.snapshot()));
            } catch (QueryFailure failure) {
                warnings.add("The patterns were not checked, since " + server.name() + " cannot be read: "
                        + failure.getMessage());
            }
        }
        warnings.addAll(configuration.warnings(views));
        return warnings;
    }
}
