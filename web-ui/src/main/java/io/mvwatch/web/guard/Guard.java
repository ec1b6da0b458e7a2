package io.mvwatch.web.guard;

import static java.util.Objects.requireNonNullElse;

import io.mvwatch.web.request.RequestException;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import java.net.URI;
import java.time.Clock;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Stands before every route but the health checks. */
public final class Guard implements Handler<RoutingContext> {
    private static final String CONTENT_POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
                    + "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
    private static final String PASSED = "mvwatch.guard.passed";
    private static final Pattern LOOPBACK = Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[::1]");

    private final Access access;
    private final boolean loopback;
    private final @Nullable URI externalUrl;
    private final RateLimit actions;

    public Guard(Access access, boolean loopback, @Nullable URI externalUrl, Clock clock) {
        this.access = access;
        this.loopback = loopback;
        this.externalUrl = externalUrl;
        this.actions = new RateLimit(clock);
    }

    @Override
    public void handle(RoutingContext context) {
        HttpServerRequest request = context.request();
        context.response()
                .putHeader("Content-Security-Policy", CONTENT_POLICY)
                .putHeader("X-Content-Type-Options", "nosniff")
                .putHeader("Referrer-Policy", "same-origin")
                .putHeader("Cache-Control", "no-store");
        if (loopback && !isOwnHost(request.authority())) {
            // Otherwise a web page could reach a loopback listener by pointing its own name at 127.0.0.1.
            throw new RequestException(403, "This host name is not the agent's. Behind a proxy, set web.external-url.");
        }
        if (!access.admits(request.getHeader("Authorization"))) {
            context.response().putHeader("WWW-Authenticate", access.challenge());
            throw new RequestException(401, "Credentials are missing or wrong.");
        }
        if (request.method().equals(HttpMethod.POST)) {
            checkAction(context);
        }
        context.put(PASSED, true).next();
    }

    public static boolean passed(RoutingContext context) {
        return context.get(PASSED, false);
    }

    private void checkAction(RoutingContext context) {
        if (isCrossSite(context.request())) {
            throw new RequestException(403, "Actions are not accepted from other sites.");
        }
        // A browser sends this type to another site only after a preflight, which is never granted.
        String type = requireNonNullElse(context.request().getHeader("Content-Type"), "");
        if (!type.toLowerCase(Locale.ROOT).startsWith("application/json")) {
            throw new RequestException(415, "Send the header Content-Type: application/json.");
        }
        if (!actions.allows()) {
            context.response().putHeader("Retry-After", String.valueOf(RateLimit.SPACING.toSeconds()));
            throw new RequestException(429, "Too many actions. Try again in a few seconds.");
        }
    }

    private boolean isOwnHost(@Nullable HostAndPort authority) {
        return authority != null
                && (LOOPBACK.matcher(authority.host()).matches()
                        || (externalUrl != null && authority.host().equalsIgnoreCase(externalUrl.getHost())));
    }

    private boolean isCrossSite(HttpServerRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        if (site != null) {
            return !site.equals("same-origin");
        }
        String origin = request.getHeader("Origin");
        if (origin == null) {
            return false;
        }
        String authority = origin.replaceFirst("^https?://", "");
        return !authority.equalsIgnoreCase(String.valueOf(request.authority()))
                && (externalUrl == null || !authority.equalsIgnoreCase(externalUrl.getAuthority()));
    }
}
