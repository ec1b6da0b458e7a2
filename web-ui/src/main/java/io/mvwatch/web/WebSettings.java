package io.mvwatch.web;

import io.mvwatch.web.guard.Access;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where and for whom the dashboard listens.
 *
 * @param port 0 for any free one
 * @param externalUrl the address that users see, ending with a slash; its path is accepted as a prefix of every route
 */
public record WebSettings(
        InetAddress address,
        int port,
        @Nullable URI externalUrl,
        Access access,
        @Nullable Tls tls) {
    /** PEM files. */
    public record Tls(Path certificate, Path key) {}

    public static WebSettings loopback(int port) {
        return new WebSettings(InetAddress.getLoopbackAddress(), port, null, Access.OPEN, null);
    }

    String prefix() {
        return externalUrl == null ? "" : externalUrl.getPath().replaceFirst("/$", "");
    }
}
