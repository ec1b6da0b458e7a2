package io.mvwatch.alerting.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mvwatch.checks.finding.ViewReport;
import java.net.URLEncoder;

/** A view on one of the agent's servers; {@code server} is the name from the configuration. */
public record ViewId(String server, String database, String name) {
    public static ViewId of(String server, ViewReport view) {
        return new ViewId(server, view.database(), view.name());
    }

    public String qualifiedName() {
        return database + "." + name;
    }

    /** The view's page, relative to the dashboard's root. */
    public String page() {
        return "view?" + query();
    }

    public String query() {
        return "server=" + URLEncoder.encode(server, UTF_8)
                + "&database=" + URLEncoder.encode(database, UTF_8)
                + "&name=" + URLEncoder.encode(name, UTF_8);
    }
}
