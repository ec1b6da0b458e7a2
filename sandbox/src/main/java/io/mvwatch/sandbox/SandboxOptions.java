package io.mvwatch.sandbox;

import java.util.function.Consumer;

/**
 * How to start a sandbox.
 *
 * @param serverConfig a whole {@code <clickhouse>} document, or empty for none
 * @param password the password of all three users
 * @param progress told when a slow first installation begins
 */
public record SandboxOptions(String serverConfig, String password, String timeZone, Consumer<String> progress) {
    public static SandboxOptions defaults() {
        return new SandboxOptions("", "", "UTC", System.err::println);
    }

    public SandboxOptions withServerConfig(String xml) {
        return new SandboxOptions(xml, password, timeZone, progress);
    }

    public SandboxOptions withPassword(String required) {
        return new SandboxOptions(serverConfig, required, timeZone, progress);
    }

    public SandboxOptions withTimeZone(String zone) {
        return new SandboxOptions(serverConfig, password, zone, progress);
    }

    public SandboxOptions withProgress(Consumer<String> listener) {
        return new SandboxOptions(serverConfig, password, timeZone, listener);
    }
}
