package io.mvwatch.agent.config;

import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** A parsed file, from which each command reads the parts that it needs. */
public final class ConfigurationFile {
    private static final String[] KEYS = {
        "url",
        "nodes",
        "cluster",
        "user",
        "password",
        "tls",
        "wake-timeout",
        "servers",
        "include",
        "exclude",
        "audit",
        "kafka",
        "refresh",
        "activity",
        "views",
        "hide-row-values",
        "interval",
        "hours",
        "data-dir",
        "retention",
        "blind-after",
        "web",
        "receivers",
        "reports"
    };

    private final Path path;
    private final Map<String, String> environment;
    private final @Nullable Node root;

    private ConfigurationFile(Path path, Map<String, String> environment, @Nullable Node root) {
        this.path = path;
        this.environment = environment;
        this.root = root;
    }

    /** Without a path, every setting has its default. */
    public static ConfigurationFile read(@Nullable Path path, Map<String, String> environment) {
        if (path == null) {
            return new ConfigurationFile(Path.of(""), environment, null);
        }
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        try (Reader reader = new UnicodeReader(Files.newInputStream(path))) {
            return new ConfigurationFile(path, environment, new Yaml(options).compose(reader));
        } catch (MarkedYAMLException e) {
            // The library's own message quotes the line, which may hold a password.
            Mark mark = e.getProblemMark();
            String problem = "while scanning an alias".equals(e.getContext())
                            || e.getProblem().contains("undefined alias")
                    ? "put a value that begins with * in quotes"
                    : e.getProblem();
            throw new ConfigurationException(
                    "%s line %d is not valid YAML: %s.".formatted(path, mark.getLine() + 1, problem));
        } catch (YAMLException e) {
            String cause = e.getCause() instanceof CharacterCodingException ? "save it as UTF-8" : e.getMessage();
            throw new ConfigurationException(path + " cannot be read: " + cause + ".");
        } catch (IOException e) {
            throw unreadable(path, e);
        }
    }

    static ConfigurationException unreadable(Path file, IOException cause) {
        return new ConfigurationException(
                file + (cause instanceof NoSuchFileException ? " does not exist." : " cannot be read: " + cause));
    }

    Value root() {
        return new Value(this, "", root, 1).allowing(KEYS);
    }

    Path path() {
        return path;
    }

    @Nullable
    String variable(String name) {
        return environment.get(name);
    }
}
