package io.mvwatch.engine.format;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.text.ScalarParser;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Field;
import java.text.Normalizer;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Matches the names in an input with a table's columns. What people saved is matched more loosely, and checked more closely. */
final class Header {
    private static final Pattern DAY_OR_MONTH_FIRST = Pattern.compile("\\d{1,2}[/.-]\\d{1,2}[/.-]\\d{2,4}\\b.*");

    private static final Pattern SPREADSHEET_DAY = Pattern.compile("[3-6]\\d{4}([.,]\\d+)?");

    private final List<Field> columns;
    private final boolean savedByPeople;
    private final Map<String, Integer> positions = new HashMap<>();
    private final Set<String> unknown = new LinkedHashSet<>();
    private final Set<String> found = new HashSet<>();

    Header(List<Field> columns, boolean savedByPeople) {
        this.columns = columns;
        this.savedByPeople = savedByPeople;
    }

    List<Field> columns() {
        return columns;
    }

    boolean savedByPeople() {
        return savedByPeople;
    }

    /** The position of the column that a name of the input means, or -1. */
    int position(String name) {
        return positions.computeIfAbsent(name, written -> {
            int position = search(written);
            if (position < 0) {
                unknown.add(written);
            } else {
                found.add(columns.get(position).name());
            }
            return position;
        });
    }

    boolean wasFound(String column) {
        return found.contains(column);
    }

    /** How many of the cells name a column. */
    int matches(List<String> cells) {
        return (int) cells.stream()
                .mapToInt(this::search)
                .filter(position -> position >= 0)
                .distinct()
                .count();
    }

    /** Whether a header would pass for a row. */
    boolean isAllText() {
        return columns.stream().allMatch(column -> column.type().unwrapped().isString());
    }

    /** An unknown name is just an extra column, unless one of the required columns is missing: then it is probably misspelt. */
    void requireNoMisspelling(List<String> required) {
        Optional<String> stranger =
                unknown.stream().filter(name -> !name.isBlank()).findFirst();
        List<String> missing =
                required.stream().filter(name -> !found.contains(name)).toList();
        if (stranger.isPresent() && (!missing.isEmpty() || found.isEmpty())) {
            throw new ExecutionException("The table has no column \"" + stranger.get() + "\""
                    + (missing.isEmpty() ? "" : ", and the file lacks " + String.join(", ", missing)));
        }
    }

    /** In a saved file, refuses what ClickHouse would silently wrap around or guess at. */
    void requireUnambiguous(int column, String text) {
        DataType type = columns.get(column).type().unwrapped();
        if (!savedByPeople || type.isString()) {
            return;
        }
        if ((type.isDate() || type.isDateTime())
                && DAY_OR_MONTH_FIRST.matcher(text).matches()) {
            throw new ExecutionException("'" + text + "' could mean more than one day: write it as YYYY-MM-DD");
        }
        if ((type.isDate() || type.isDateTime())
                && SPREADSHEET_DAY.matcher(text).matches()) {
            throw new ExecutionException(text + " looks like a spreadsheet's number for a day: write it as YYYY-MM-DD");
        }
        if (type.isNativeInteger()
                && ScalarParser.of(type, ScalarParser.Mode.CHECKED, ZoneOffset.UTC)
                                .parse(Bytes.of(text))
                        == null
                && text.matches("[-+]?\\d+")) {
            throw new ExecutionException(text + " does not fit " + type);
        }
    }

    private int search(String name) {
        List<String> names = columns.stream().map(Field::name).toList();
        if (names.contains(name)) {
            return names.indexOf(name);
        }
        int[] similar = IntStream.range(0, names.size())
                .filter(i -> savedByPeople
                        ? simplified(names.get(i)).equals(simplified(name))
                        : names.get(i).equalsIgnoreCase(name))
                .toArray();
        return similar.length == 1 ? similar[0] : -1;
    }

    private static String simplified(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFKC)
                .strip()
                .toLowerCase(Locale.ROOT)
                .replace(' ', '_');
    }
}
