package io.mvwatch.agent.config;

import static java.util.Objects.requireNonNullElse;

import io.mvwatch.alerting.notify.Secret;
import io.mvwatch.web.WebSettings;
import io.mvwatch.web.guard.Access;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import org.jspecify.annotations.Nullable;

/** Reads {@code web}. */
final class WebSection {
    private static final int USUAL_PORT = 9364;

    private WebSection() {}

    static WebSettings read(Value web, @Nullable Integer port) {
        web.allowing("listen", "port", "external-url", "user", "password", "token", "allow-unauthenticated", "tls");
        if (web.get("user").isPresent() != web.get("password").isPresent()) {
            throw web.wrong("needs user and password together");
        }
        Access access = new Access(
                web.get("user").optional(Value::text),
                web.get("password").optional(WebSection::credential),
                web.get("token").optional(WebSection::credential));
        InetAddress address = web.get("listen").or(InetAddress.getLoopbackAddress(), WebSection::address);
        boolean mayBeOpen = web.get("allow-unauthenticated").or(false, Value::flag);
        if (!address.isLoopbackAddress() && access.isOpen() && !mayBeOpen) {
            throw web.get("listen")
                    .wrong(
                            "opens the dashboard to other machines: set web.user and web.password, or web.token, or web.allow-unauthenticated: true");
        }
        int configuredPort = web.get("port").or(USUAL_PORT, value -> (int) value.number(0, 65_535));
        return new WebSettings(
                address,
                requireNonNullElse(port, configuredPort),
                web.get("external-url").optional(WebSection::externalUrl),
                access,
                web.get("tls")
                        .allowing("certificate", "key")
                        .optional(tls -> new WebSettings.Tls(
                                tls.get("certificate").existingFile(),
                                tls.get("key").existingFile())));
    }

    static Secret httpUrl(Value value) {
        Secret url = value.secret();
        String form = "must be a URL that begins with http:// or https://";
        try {
            URI parsed = new URI(url.reveal());
            if (parsed.getAuthority() == null || !url.reveal().matches("https?://.*")) {
                throw value.wrong(form);
            }
            if (parsed.getAuthority().contains("@")) {
                throw value.wrong("cannot hold a user and password");
            }
            return url;
        } catch (URISyntaxException e) {
            throw value.wrong(form);
        }
    }

    private static URI externalUrl(Value value) {
        URI url = URI.create(httpUrl(value).reveal().replaceFirst("/*$", "/"));
        if (url.getQuery() != null
                || url.getFragment() != null
                || !url.getRawPath().matches("[\\w./~-]*")) {
            throw value.wrong("may only have a plain path after the host, as in https://tools.example.com/mvwatch");
        }
        return url;
    }

    private static Secret credential(Value value) {
        Secret secret = value.secret();
        if (secret.reveal().isBlank()) {
            throw value.wrong("is empty");
        }
        return secret;
    }

    @SuppressWarnings("AddressSelection") // A listener binds one address.
    private static InetAddress address(Value value) {
        try {
            return InetAddress.getByName(value.text());
        } catch (UnknownHostException e) {
            throw value.wrong("must be an address without a port, such as 127.0.0.1 or 0.0.0.0");
        }
    }
}
