package io.mvwatch.checks.clickhouse;

import io.mvwatch.checks.clickhouse.QueryFailure.Kind;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.apache.hc.client5.http.ConnectTimeoutException;

/** Words the exceptions of ClickHouse's Java client. */
public final class Failures {
    private static final Pattern STATUS =
            Pattern.compile("(?:transport error: |result status\\W*|Server returned ')(\\d{3})");

    private Failures() {}

    public static QueryFailure of(Exception thrown, ConnectionSettings settings) {
        Endpoint endpoint = settings.endpoint();
        String last = "";
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            last = Objects.requireNonNullElse(cause.getMessage(), last);
            Optional<QueryFailure> reported = QueryFailure.reportedIn(last)
                    .filter(failure -> !failure.getMessage().endsWith("(code 0)"));
            if (reported.isPresent()) {
                return reported.get().kind() == Kind.AUTHENTICATION ? refusedLogin(settings) : reported.get();
            }
            Matcher status = STATUS.matcher(last);
            if (status.find()) {
                return ofStatus(Integer.parseInt(status.group(1)), settings);
            }
            if (cause instanceof UnknownHostException) {
                return new QueryFailure(
                        Kind.UNREACHABLE, "The host " + endpoint.host() + " is unknown: check the URL.");
            }
            if (cause instanceof ConnectException) {
                return new QueryFailure(
                        Kind.UNREACHABLE,
                        "Nothing answers at " + endpoint + ": check the URL and that ClickHouse is running.");
            }
            if (cause instanceof SSLException) {
                return new QueryFailure(
                        Kind.UNREACHABLE,
                        "TLS with " + endpoint + " failed (" + QueryFailure.gist(last)
                                + "): check that the port speaks HTTPS and that its certificate is trusted.");
            }
            if (cause instanceof ConnectTimeoutException || cause instanceof NoRouteToHostException) {
                return new QueryFailure(
                        Kind.UNREACHABLE,
                        "No connection to " + endpoint + " could be made: check the URL and any firewall.");
            }
            if (cause instanceof SocketTimeoutException) {
                return new QueryFailure(Kind.TIMEOUT, endpoint + " did not answer in time");
            }
        }
        return incomplete(endpoint, QueryFailure.gist(last));
    }

    static QueryFailure incomplete(Endpoint endpoint, String why) {
        return new QueryFailure(Kind.CUT, "no complete answer came from " + endpoint + " (" + why + ")");
    }

    /** For the first query to a URL, which may be a wrong one. */
    static QueryFailure noAnswer(QueryFailure last, ConnectionSettings settings) {
        String port =
                "check the host, and that the port is the HTTP one (8123, or 8443 with TLS) and not the native one";
        return new QueryFailure(
                Kind.UNREACHABLE,
                "No ClickHouse answers over HTTP at " + settings.endpoint()
                        + (last.kind() == Kind.CUT
                                ? ": " + port + "."
                                : " within " + settings.wakeTimeout().toSeconds() + " s (" + last.getMessage()
                                        + "). If the service is waking up, raise --wake-timeout; otherwise " + port
                                        + "."));
    }

    /** An answer that is not ClickHouse's own. */
    private static QueryFailure ofStatus(int status, ConnectionSettings settings) {
        String answered = settings.endpoint() + " answered with HTTP status " + status;
        return switch (status) {
            case 408, 504, 524 -> new QueryFailure(Kind.TIMEOUT, answered + ": a proxy gave up waiting for ClickHouse");
            case 429, 502, 503 ->
                new QueryFailure(Kind.UNAVAILABLE, answered + ": no ClickHouse behind it takes queries");
            case 401, 403 -> refusedLogin(settings);
            default -> incomplete(settings.endpoint(), "HTTP status " + status);
        };
    }

    private static QueryFailure refusedLogin(ConnectionSettings settings) {
        String user = " of user " + settings.effectiveUser();
        return new QueryFailure(
                Kind.AUTHENTICATION,
                "ClickHouse at " + settings.endpoint()
                        + (settings.logsInByCertificate()
                                ? " refused the certificate" + user
                                        + ": if the user logs in by password, give one, even an empty one."
                                : " refused the password" + user + ": check --user and CLICKHOUSE_PASSWORD."));
    }
}
