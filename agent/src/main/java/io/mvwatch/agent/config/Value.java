package io.mvwatch.agent.config;

import static java.util.Objects.requireNonNullElse;

import io.mvwatch.alerting.notify.Secret;
import io.mvwatch.checks.finding.Labelled;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** One place in the file, which may be empty. Errors do not repeat what stands there, since it may be a secret. */
final class Value {
    private final ConfigurationFile file;
    private final String name;
    private final @Nullable Node node;
    private final int line;

    Value(ConfigurationFile file, String name, @Nullable Node node, int parentLine) {
        this.file = file;
        this.name = name;
        this.node = node == null || node.getTag().equals(Tag.NULL) ? null : node;
        this.line = node == null ? parentLine : node.getStartMark().getLine() + 1;
        if (node != null && node.getTag().isSecondary()) {
            throw wrong("begins with !, so it needs quotes");
        }
    }

    boolean isPresent() {
        return node != null;
    }

    ConfigurationException wrong(String problem) {
        return new ConfigurationException("%s line %d: %s %s%s"
                .formatted(
                        file.path(),
                        line,
                        name.isEmpty() ? "the file" : name,
                        problem,
                        problem.matches(".*[.?]") ? "" : "."));
    }

    /** This mapping, once it is known to have no other keys. */
    Value allowing(String... keys) {
        List<String> allowed = List.of(keys);
        for (NodeTuple pair : pairs()) {
            Value key = child(keyOf(pair), pair.getKeyNode());
            if (!allowed.contains(keyOf(pair))) {
                throw key.wrong("is not a setting: did you mean " + Spelling.nearest(keyOf(pair), allowed) + "?");
            }
        }
        return this;
    }

    Value get(String key) {
        return requireNonNullElse(entries().get(key), child(key, null));
    }

    Map<String, Value> entries() {
        Map<String, Value> entries = new LinkedHashMap<>();
        for (NodeTuple pair : pairs()) {
            if (entries.put(keyOf(pair), child(keyOf(pair), pair.getValueNode())) != null) {
                throw child(keyOf(pair), pair.getKeyNode()).wrong("is given twice");
            }
        }
        return entries;
    }

    /** A single item needs no brackets. */
    List<Value> items() {
        if (node instanceof SequenceNode sequence) {
            return sequence.getValue().stream()
                    .map(item -> new Value(file, name, item, line))
                    .toList();
        }
        return node == null ? List.of() : List.of(this);
    }

    List<String> texts() {
        return items().stream().map(Value::text).toList();
    }

    <T> T or(T usual, Function<Value, T> reader) {
        return node == null ? usual : reader.apply(this);
    }

    <T> @Nullable T optional(Function<Value, T> reader) {
        return node == null ? null : reader.apply(this);
    }

    String text() {
        if (node instanceof ScalarNode scalar) {
            return scalar.getValue();
        }
        throw wrong(node == null ? "is required" : "must be a single value");
    }

    /** The parser's IllegalArgumentException says what to write instead. */
    <T> T parsed(Function<String, T> parser) {
        String text = text();
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw wrong("is not valid: " + e.getMessage());
        }
    }

    boolean flag() {
        return switch (text().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw wrong("must be true or false");
        };
    }

    long number(long least, long most) {
        String digits = text().replace("_", "");
        if (!digits.matches("\\d{1,18}") || Long.parseLong(digits) < least || Long.parseLong(digits) > most) {
            throw wrong("must be a whole number from " + least + " to " + most);
        }
        return Long.parseLong(digits);
    }

    double share() {
        String text = text();
        if (!text.matches("\\d*\\.?\\d+([eE]-?\\d+)?") || Double.parseDouble(text) > 1) {
            throw wrong("must be a number from 0 to 1");
        }
        return Double.parseDouble(text);
    }

    long bytes() {
        Matcher size = Pattern.compile("(?i)([1-9]\\d{0,5}) ?([KMGT])i?B?").matcher(text());
        if (!size.matches()) {
            throw wrong("must be a size such as 512MiB or 4GiB");
        }
        return Long.parseLong(size.group(1))
                << (10 * ("KMGT".indexOf(size.group(2).toUpperCase(Locale.ROOT)) + 1));
    }

    Duration duration() {
        return parsed(Durations::parse);
    }

    Duration positiveDuration() {
        if (duration().toSeconds() < 1) {
            throw wrong("must be at least 1s");
        }
        return duration();
    }

    String oneOf(Collection<String> names) {
        if (!names.contains(text())) {
            throw wrong("cannot be " + text()
                    + (names.isEmpty()
                            ? ": there are none."
                            : ": did you mean " + Spelling.nearest(text(), names) + "?"));
        }
        return text();
    }

    <E extends Enum<E> & Labelled> E choice(Class<E> type) {
        return Labelled.parse(
                        type,
                        oneOf(Arrays.stream(type.getEnumConstants())
                                .map(E::label)
                                .toList()))
                .orElseThrow();
    }

    ZoneId zone() {
        return ZoneId.of(oneOf(new TreeSet<>(ZoneId.getAvailableZoneIds())));
    }

    /** Relative to the configuration file. */
    Path path() {
        return parsed(text -> file.path().resolveSibling(text));
    }

    Path existingFile() {
        if (!Files.isRegularFile(path()) || !Files.isReadable(path())) {
            throw wrong("names " + path() + ", which is not a readable file");
        }
        return path();
    }

    /** A literal, {@code {env: NAME}} or {@code {file: path}}. */
    Secret secret() {
        if (!(node instanceof MappingNode)) {
            if (text().matches("\\$\\{\\w+}")) {
                throw wrong("is not expanded: write {env: " + text().substring(2));
            }
            return new Secret(text());
        }
        if (allowing("env", "file").entries().size() != 1) {
            throw wrong("takes either env or file");
        }
        if (get("env").isPresent()) {
            String value = file.variable(get("env").text());
            if (value == null) {
                throw wrong("needs the environment variable " + get("env").text() + ", which is not set");
            }
            return new Secret(value);
        }
        try {
            return new Secret(Files.readString(get("file").existingFile()).replaceFirst("[\\r\\n]+\\z", ""));
        } catch (IOException e) {
            throw ConfigurationFile.unreadable(get("file").path(), e);
        }
    }

    private List<NodeTuple> pairs() {
        if (node instanceof MappingNode mapping) {
            return mapping.getValue();
        }
        if (node != null) {
            throw wrong("must hold lines of the form key: value");
        }
        return List.of();
    }

    private String keyOf(NodeTuple pair) {
        return new Value(file, name, pair.getKeyNode(), line).text();
    }

    private Value child(String key, @Nullable Node child) {
        return new Value(file, name.isEmpty() ? key : name + "." + key, child, line);
    }
}
