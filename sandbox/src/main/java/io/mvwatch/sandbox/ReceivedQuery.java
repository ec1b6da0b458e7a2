package io.mvwatch.sandbox;

import java.util.Map;

/**
 * A query as the sandbox received it.
 *
 * @param parameters the rest of the request's URL: settings, query parameters and protocol options
 */
public record ReceivedQuery(String user, String sql, Map<String, String> parameters) {
    static ReceivedQuery parse(String line) {
        Map<String, String> parameters = UrlParameters.parse(line);
        String user = parameters.getOrDefault("user", "");
        String sql = parameters.getOrDefault("query", "");
        parameters.remove("user");
        parameters.remove("query");
        return new ReceivedQuery(user, sql, Map.copyOf(parameters));
    }
}
