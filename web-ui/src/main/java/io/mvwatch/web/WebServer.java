package io.mvwatch.web;

import static java.util.Objects.requireNonNullElse;

import io.mvwatch.alerting.store.StoreException;
import io.mvwatch.web.api.Api;
import io.mvwatch.web.guard.Guard;
import io.mvwatch.web.page.Pages;
import io.mvwatch.web.request.Backend;
import io.mvwatch.web.request.Parameters;
import io.mvwatch.web.request.Reply;
import io.mvwatch.web.request.RequestException;
import io.mvwatch.web.request.Route;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.net.InetAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the routes behind the guard, and runs their handlers off the event loop. */
public final class WebServer {
    private static final Logger LOG = LoggerFactory.getLogger(WebServer.class);
    private static final int LARGEST_BODY = 16 * 1024;
    private static final int IDLE_SECONDS = 120;
    private static final String TEXT = "text/plain; charset=utf-8";

    private final Vertx vertx;
    private final Backend backend;
    private final Pages pages;
    private volatile WebSettings settings;
    private volatile Router router;

    public WebServer(Vertx vertx, WebSettings settings, Backend backend) {
        this.vertx = vertx;
        this.backend = backend;
        this.pages = new Pages(backend);
        this.settings = settings;
        this.router = router();
    }

    /** Takes up new credentials and a new external address. The listener stays as it is. */
    public void follow(WebSettings newSettings) {
        settings = newSettings;
        router = router();
    }

    /** Starts listening, and gives the dashboard's local address. The server stops with its Vert.x. */
    public Future<URI> listen() {
        HttpServerOptions options = new HttpServerOptions()
                .setCompressionSupported(true)
                .setIdleTimeout(IDLE_SECONDS)
                .setHttp2ClearTextEnabled(false);
        WebSettings.Tls tls = settings.tls();
        if (tls != null) {
            options.setSsl(true)
                    .setKeyCertOptions(new PemKeyCertOptions()
                            .setCertPath(tls.certificate().toString())
                            .setKeyPath(tls.key().toString()));
        }

        return vertx.createHttpServer(options)
                .requestHandler(request -> router.handle(request))
                .listen(settings.port(), settings.address().getHostAddress())
                .map(this::address);
    }

    private URI address(HttpServer server) {
        String host = (settings.address().isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : settings.address())
                .getHostAddress();
        return URI.create((settings.tls() == null ? "http://" : "https://")
                + (host.contains(":") ? "[" + host + "]" : host) + ":" + server.actualPort() + "/");
    }

    private Router router() {
        Router router = Router.router(vertx);
        // A proxy may or may not strip its prefix, and Prometheus does not go through it.
        Set<String> prefixes = new LinkedHashSet<>(List.of(settings.prefix(), ""));
        for (String prefix : prefixes) {
            router.route(prefix + "/healthz")
                    .handler(context -> Reply.of(200, TEXT, "ok\n").sendTo(context));
            router.route(prefix + "/readyz").handler(context -> readiness().sendTo(context));
        }
        Guard guard = new Guard(
                settings.access(), settings.address().isLoopbackAddress(), settings.externalUrl(), backend.clock());
        router.route().handler(guard).failureHandler(this::fail);
        router.route().handler(BodyHandler.create(false).setBodyLimit(LARGEST_BODY));
        router.route().handler(this::addSlashToPrefix);
        List<Route> routes = new ArrayList<>(pages.routes());
        routes.addAll(new Api(backend).routes());
        routes.add(Route.get(
                "/metrics",
                parameters -> Reply.of(
                        200,
                        "text/plain; version=0.0.4; charset=utf-8",
                        backend.metrics().get())));
        prefixes.forEach(prefix -> routes.forEach(route -> add(router, prefix, route)));
        router.errorHandler(400, context -> refuse(context, 400, "The request is malformed."));
        router.errorHandler(404, context -> refuse(context, 404, "There is nothing at this address."));
        router.errorHandler(405, context -> refuse(context, 405, "This address does not take that method."));
        return router;
    }

    private static void add(Router router, String prefix, Route route) {
        io.vertx.ext.web.Route added = router.route(route.method(), prefix + route.path());
        if (route.method().equals(HttpMethod.GET)) {
            added.method(HttpMethod.HEAD);
        }
        added.blockingHandler(
                context -> route.handler().apply(Parameters.of(context)).sendTo(context), false);
    }

    private void addSlashToPrefix(RoutingContext context) {
        if (context.normalizedPath().equals(settings.prefix())) {
            context.redirect(settings.prefix() + "/");
        } else {
            context.next();
        }
    }

    private Reply readiness() {
        boolean ready = backend.watch().snapshot().servers().stream()
                .anyMatch(server ->
                        server.reachable() || server.paused(backend.clock().instant()));
        return ready ? Reply.of(200, TEXT, "ready\n") : Reply.of(503, TEXT, "no server can be read\n");
    }

    private void fail(RoutingContext context) {
        Throwable failure = context.failure();
        if (failure instanceof RequestException refused) {
            refuse(context, refused.status(), String.valueOf(refused.getMessage()));
        } else if (failure instanceof StoreException) {
            refuse(context, 503, String.valueOf(failure.getMessage()));
        } else if (context.statusCode() == 413) {
            refuse(context, 413, "The body may have at most " + LARGEST_BODY + " bytes.");
        } else if (context.statusCode() / 100 == 4) {
            refuse(context, context.statusCode(), "The request is malformed.");
        } else {
            LOG.error("Failed to serve {}", context.request().path(), failure);
            refuse(context, 500, "This is a fault in mvwatch itself. The agent's log has the details.");
        }
    }

    private void refuse(RoutingContext context, int status, String message) {
        String path = requireNonNullElse(context.request().path(), "/");
        String local = path.startsWith(settings.prefix() + "/")
                ? path.substring(settings.prefix().length())
                : path;
        if (local.startsWith(Api.ROOT)) {
            Api.error(status, message).sendTo(context);
        } else if (status == 400 || status == 404) {
            showError(context, status, message, local);
        } else {
            Reply.of(status, TEXT, message + "\n").sendTo(context);
        }
    }

    /** The page names servers, so it is only for requests that passed the guard. */
    private void showError(RoutingContext context, int status, String message, String path) {
        if (!Guard.passed(context)) {
            Reply.of(status, TEXT, message + "\n").sendTo(context);
            return;
        }
        int depth =
                (int) path.chars().skip(1).filter(character -> character == '/').count();
        context.vertx()
                .executeBlocking(() -> pages.error(status, message, depth), false)
                .otherwise(Reply.of(status, TEXT, message + "\n"))
                .onSuccess(reply -> reply.sendTo(context));
    }
}
