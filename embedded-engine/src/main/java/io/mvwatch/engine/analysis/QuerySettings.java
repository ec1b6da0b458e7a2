package io.mvwatch.engine.analysis;

import com.google.common.io.Resources;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Environment;
import io.mvwatch.engine.function.Flag;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Setting;
import io.mvwatch.engine.sql.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells the settings that cannot change a result from those that can. Those that can are followed, or else declined. */
public final class QuerySettings {
    /** It changes nothing if it names the server's own zone. */
    public static final String TIME_ZONE = "session_timezone";

    /** Names that a server takes for settings of the user's own. */
    private static final Pattern CUSTOM = Pattern.compile("(SQL|custom)_\\w+");

    /** Read on first use, so that a script without settings does not pay for it. */
    private static final class Known {
        static final Set<String> NEUTRAL = Set.copyOf(lines("neutral-settings.txt"));
        static final Map<String, String> DEFAULTS = defaults();

        private static Map<String, String> defaults() {
            Map<String, String> defaults = new HashMap<>();
            for (String line : lines("result-settings.txt")) {
                int equals = line.indexOf('=');
                defaults.put(line.substring(0, equals), line.substring(equals + 1));
            }
            return defaults;
        }

        private static List<String> lines(String file) {
            try {
                return Resources.readLines(Resources.getResource(QuerySettings.class, file), StandardCharsets.UTF_8)
                        .stream()
                        .filter(line -> !line.startsWith("#"))
                        .toList();
            } catch (IOException unreadable) {
                throw new UncheckedIOException(unreadable);
            }
        }
    }

    private QuerySettings() {}

    /** Whether the setting is one of a query that changes results; such may stand among a table's own. */
    public static boolean changesResults(Setting setting) {
        return Known.DEFAULTS.containsKey(setting.name());
    }

    /** Raises {@link UnsupportedException} unless the setting leaves every result as it is by default. */
    public static void check(Setting setting) {
        if (!isReset(setting)
                && !Known.NEUTRAL.contains(setting.name())
                && !text(setting).equals(Known.DEFAULTS.get(setting.name()))
                && !CUSTOM.matcher(setting.name()).matches()) {
            throw new UnsupportedException("the setting " + setting.name() + " = " + Sql.print(setting.value()));
        }
    }

    /** The environment under some settings, each of which is a {@link Flag} or passes {@link #check}. */
    public static Environment apply(List<Setting> settings, Environment environment) {
        Environment changed = environment;
        for (Setting setting : settings) {
            Optional<Flag> flag = Flag.named(setting.name());
            if (flag.isPresent()) {
                changed = changed.with(
                        flag.get(), !isReset(setting) && !text(setting).equals("0"));
            } else if (!setting.equals(
                    new Setting(TIME_ZONE, Literal.of(environment.zone().getId())))) {
                check(setting);
            }
        }
        return changed;
    }

    /** Whether the value is DEFAULT. */
    public static boolean isReset(Setting setting) {
        return setting.value() instanceof Expression.Identifier word
                && word.name().equalsIgnoreCase("DEFAULT");
    }

    /** The value as {@code system.settings} shows it. */
    private static String text(Setting setting) {
        String text = setting.value() instanceof Literal.Text string ? string.value() : Sql.print(setting.value());
        return text.equals(Known.DEFAULTS.get(setting.name()))
                ? text
                : text.equals("true") ? "1" : text.equals("false") ? "0" : text;
    }
}
