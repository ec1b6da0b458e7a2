package io.mvwatch.web.guard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.mvwatch.alerting.notify.Secret;
import java.security.MessageDigest;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * The credentials that open the dashboard. With none, it is open to whoever reaches it.
 *
 * @param password goes with {@code user}
 */
public record Access(
        @Nullable String user,
        @Nullable Secret password,
        @Nullable Secret token) {
    public static final Access OPEN = new Access(null, null, null);

    public boolean isOpen() {
        return password == null && token == null;
    }

    boolean admits(@Nullable String authorization) {
        if (isOpen()) {
            return true;
        }
        String[] given = requireNonNullElse(authorization, "").split(" +", 2);
        if (given.length == 2 && given[0].equalsIgnoreCase("Bearer") && token != null) {
            return same(given[1], token.reveal());
        }
        if (given.length == 2 && given[0].equalsIgnoreCase("Basic") && password != null) {
            return same(given[1], Base64.getEncoder().encodeToString((user + ":" + password.reveal()).getBytes(UTF_8)));
        }
        return false;
    }

    String challenge() {
        return password != null ? "Basic realm=\"mvwatch\", charset=\"UTF-8\"" : "Bearer realm=\"mvwatch\"";
    }

    /** The time that this takes depends only on the length of its first argument. */
    private static boolean same(String given, String expected) {
        return MessageDigest.isEqual(given.getBytes(UTF_8), expected.getBytes(UTF_8));
    }
}
