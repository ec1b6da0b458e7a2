package io.mvwatch.web.request;

import io.mvwatch.alerting.store.Json;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.util.HashMap;
import java.util.Map;

/** A complete response. */
public record Reply(int status, Map<String, String> headers, Buffer body) {
    public static Reply of(int status, String contentType, String body) {
        return new Reply(status, Map.of("Content-Type", contentType), Buffer.buffer(body));
    }

    public static Reply json(int status, Object body) {
        return of(status, "application/json", Json.write(body));
    }

    public static Reply html(int status, String body) {
        return of(status, "text/html; charset=utf-8", body);
    }

    public Reply with(String header, String value) {
        Map<String, String> all = new HashMap<>(headers);
        all.put(header, value);
        return new Reply(status, all, body);
    }

    public void sendTo(RoutingContext context) {
        context.response().setStatusCode(status);
        headers.forEach(context.response()::putHeader);
        context.response().end(body);
    }
}
