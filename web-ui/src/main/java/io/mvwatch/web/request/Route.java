package io.mvwatch.web.request;

import io.vertx.core.http.HttpMethod;
import java.util.function.Function;

/** One path and its handler, which may block. */
public record Route(HttpMethod method, String path, Function<Parameters, Reply> handler) {
    public static Route get(String path, Function<Parameters, Reply> handler) {
        return new Route(HttpMethod.GET, path, handler);
    }

    public static Route post(String path, Function<Parameters, Reply> handler) {
        return new Route(HttpMethod.POST, path, handler);
    }
}
