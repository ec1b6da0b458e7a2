package io.mvwatch.web.page;

import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.snapshot.Snapshot;
import io.mvwatch.checks.finding.Severity;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

    /** The databases that a filter offers. The chosen one stays among them when its last view has gone. */
    public List<String> databases(@Nullable String chosen) {
        return Stream.concat(snapshot.views().stream().map(view -> view.id().database()), Stream.ofNullable(chosen))
                .distinct()
                .sorted()
                .toList();
    }

    /** A view that is no longer watched has only its history. */
    public String link(ViewId view) {
        return snapshot.view(view).isPresent() ? view.page() : history(view);
    }

    public static String history(ViewId view) {
        return "findings?state=all&" + view.query();
    }

    public long openFindings() {
        return snapshot.views().stream()
                .flatMap(view -> view.report().findings().stream())
                .filter(finding -> finding.severity() != Severity.INFO)
                .count();
    }
}
