package io.mvwatch.web.page;

import io.mvwatch.alerting.snapshot.Snapshot;
import io.mvwatch.checks.finding.Severity;

/**
 * What surrounds every page.
 *
 * @param root the relative path from the page to the dashboard's root
 */
public record Frame(Snapshot snapshot, String root, String assetVersion) {
    public String asset(String name) {
        return root + "assets/" + name + "?v=" + assetVersion;
    }

    public boolean severalServers() {
        return snapshot.servers().size() > 1;
    }

    public long openFindings() {
        return snapshot.views().stream()
                .flatMap(view -> view.report().findings().stream())
                .filter(finding -> finding.severity() != Severity.INFO)
                .count();
    }
}
