package io.mvwatch.sandbox.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.function.UnaryOperator;

/** What a {@link FaultyProxy} does to a query. */
public final class Fault {
    private static final String EXCEPTION_TAG = "qhzmvkxwrplcdnbt";

    private final Effect effect;

    private interface Effect {
        void apply(ProxiedQuery query) throws IOException, InterruptedException;
    }

    private Fault(Effect effect) {
        this.effect = effect;
    }

    /** Answers with a ClickHouse error, such as {@code error(241, "MEMORY_LIMIT_EXCEEDED", "Memory limit exceeded")}. */
    public static Fault error(int code, String name, String message) {
        return new Fault(query -> query.refuse(code, text(code, name, message)));
    }

    /** Answers as a proxy does, with a status and no sign of ClickHouse. */
    public static Fault status(int status) {
        return new Fault(query -> query.answer(status, "<html><body>" + status + "</body></html>"));
    }

    /** Answers with status 200 and no body. */
    public static Fault emptyReply() {
        return new Fault(query -> query.answer(200, ""));
    }

    /** Drops the connection before any answer. */
    public static Fault disconnect() {
        return new Fault(query -> {
            throw new IOException("dropped on purpose");
        });
    }

    /** Passes on other SQL, such as a query on a recorded catalog in place of a system table. */
    public static Fault rewriteSql(UnaryOperator<String> change) {
        return new Fault(query -> {
            query.replaceSql(change.apply(query.sql()));
            query.forward("");
        });
    }

    /** Passes the query on without its URL parameters, and so without its settings. */
    public static Fault dropParameters() {
        return rewriteResult(UnaryOperator.identity());
    }

    /** Passes the query on without its URL parameters, and changes the bytes of the result. */
    public static Fault rewriteResult(UnaryOperator<byte[]> change) {
        return new Fault(query -> query.forwardBare(change));
    }

    /** Never answers. */
    public static Fault hang() {
        return new Fault(query -> new CountDownLatch(1).await());
    }

    /** Sends the first half of the real result and drops the connection. */
    public static Fault cutMidResult() {
        return new Fault(ProxiedQuery::forwardHalf);
    }

    /** Sends the real result with status 200, then an exception and no last chunk, as ClickHouse has done since 25.11. */
    public static Fault errorAfterResult(int code, String name, String message) {
        String text = text(code, name, message);
        String frame = "\r\n__exception__\r\n" + EXCEPTION_TAG + "\r\n" + text + text.getBytes(UTF_8).length + " "
                + EXCEPTION_TAG + "\r\n__exception__\r\n";
        return new Fault(query -> {
            query.addHeader("X-ClickHouse-Exception-Tag", EXCEPTION_TAG);
            query.forwardUnfinished(frame);
        });
    }

    /** Sends the real result with status 200 and then an exception's bare text, as older servers do. */
    public static Fault bareErrorAfterResult(int code, String name, String message) {
        return new Fault(query -> query.forward(text(code, name, message)));
    }

    /** Runs an action, such as an insert, and then lets the query through. */
    public static Fault runFirst(Runnable action) {
        return new Fault(query -> {
            action.run();
            query.forward("");
        });
    }

    void apply(ProxiedQuery query) throws IOException, InterruptedException {
        effect.apply(query);
    }

    private static String text(int code, String name, String message) {
        return "Code: " + code + ". DB::Exception: " + message + ". (" + name + ")\n";
    }
}
