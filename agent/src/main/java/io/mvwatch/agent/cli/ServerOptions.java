package io.mvwatch.agent.cli;

import static java.util.Objects.requireNonNullElse;

import io.mvwatch.agent.config.ServerEntry;
import io.mvwatch.checks.clickhouse.ConnectionSettings;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how to reach a server. */
final class ServerOptions {
    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "The server: http(s)://host:port or jdbc:clickhouse://host:port.")
    @Nullable
    String url;

    @Option(
            names = "--user",
            paramLabel = "NAME",
            description = "The user. The password comes from CLICKHOUSE_PASSWORD or --password-file.")
    @Nullable
    String user;

    @Option(names = "--password-file", paramLabel = "FILE", description = "A file whose first line is the password.")
    @Nullable
    String passwordFile;

    @Option(
            names = "--wake-timeout",
            paramLabel = "TIME",
            converter = Converters.Span.class,
            description =
                    "How long to wait for a sleeping server's first answer. The default is 30s, and 2m for ClickHouse Cloud.")
    @Nullable
    Duration wakeTimeout;

    ConnectionSettings settings() {
        if (url == null) {
            throw new Refusal("No server was named: give --url, as in --url http://localhost:8123.");
        }
        try {
            ConnectionSettings settings = ConnectionSettings.of(url, user, password());
            return settings.withWakeTimeout(requireNonNullElse(wakeTimeout(), settings.wakeTimeout()));
        } catch (IllegalArgumentException malformed) {
            throw new Refusal(String.valueOf(malformed.getMessage()));
        }
    }

    @Nullable
    String password() {
        return passwordFile == null
                ? System.getenv("CLICKHOUSE_PASSWORD")
                : InputFiles.script(passwordFile)
                        .replaceFirst("^\uFEFF", "")
                        .lines()
                        .findFirst()
                        .orElse("");
    }

    /** For commands that also take a configuration, which then stands between the flags and the environment. */
    ServerEntry.Overrides overrides() {
        return new ServerEntry.Overrides(url, user, passwordFile == null ? null : password(), wakeTimeout());
    }

    private @Nullable Duration wakeTimeout() {
        if (wakeTimeout != null && wakeTimeout.isZero()) {
            throw new Refusal("--wake-timeout must be above 0.");
        }
        return wakeTimeout;
    }
}
