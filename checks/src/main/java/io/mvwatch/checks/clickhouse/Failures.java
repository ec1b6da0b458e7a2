package io.mvwatch.checks.clickhouse;

import io.mvwatch.checks.clickhouse.QueryFailure.Kind;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.SSLException;

/** Words the driver's exceptions. */
final class Failures {
    private Failures() {}

    static QueryFailure of(Exception thrown, ConnectionSettings settings) {
        Endpoint endpoint = settings.endpoint();
        String last = "";
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            last = Objects.requireNonNullElse(cause.getMessage(), last);
            Optional<QueryFailure> reported = QueryFailure.reportedIn(last)
                    .filter(failure -> !failure.getMessage().endsWith("(code 0)"));
            if (reported.isPresent()) {
                return reported.get().kind() == Kind.AUTHENTICATION
                        ? new QueryFailure(
                                Kind.AUTHENTICATION,
                                "ClickHouse at " + endpoint + " refused the password of user "
                                        + settings.effectiveUser() + ": check --user and CLICKHOUSE_PASSWORD.")
                        : reported.get();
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
            if (cause instanceof SocketTimeoutException) {
                return new QueryFailure(Kind.TIMEOUT, endpoint + " did not answer in time");
            }
        }
        return new QueryFailure(
                Kind.CUT, "no complete answer came from " + endpoint + " (" + QueryFailure.gist(last) + ")");
    }
}
