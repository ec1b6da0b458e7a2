package io.mvwatch.engine.format;

import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Brings the numbers of one saved file into the form that ClickHouse reads. A decimal comma is read where commas do not separate the cells.
 * A number such as 1,234 or 1.234 could have a thousands separator, so it is read only as the file's other numbers bear out.
 */
final class SavedNumbers {
    private static final Pattern FRACTION = Pattern.compile("([-+]?\\d+)([.,])(\\d+)([eE][-+]?\\d+)?");
    private static final Pattern ONE_GROUP = Pattern.compile("[-+]?[1-9]\\d{0,2}[.,]\\d{3}");
    private static final Pattern GROUPS =
            Pattern.compile("[-+]?[1-9]\\d{0,2}(?:[., '\\u00A0\\u202F]\\d{3})++(?:[.,]\\d+)?");

    private final boolean takesDecimalComma;
    private final Set<Character> sureMarks = new HashSet<>();
    private final Map<Character, EngineException> firstDoubts = new HashMap<>();

    SavedNumbers(boolean takesDecimalComma) {
        this.takesDecimalComma = takesDecimalComma;
    }

    /** The text of a cell for a column of some type; {@code place} says where it stands. */
    String plain(String text, DataType type, Supplier<String> place) {
        if (!type.isNumber() || type == Types.BOOL || text.chars().allMatch(Character::isDigit)) {
            return text;
        }
        Matcher number = FRACTION.matcher(text);
        if (!number.matches()) {
            if (GROUPS.matcher(text).matches()) {
                throw new ExecutionException("'" + text + "' has a thousands separator: save the numbers without one");
            }
            return text;
        }
        char mark = number.group(2).charAt(0);
        boolean doubtful = ONE_GROUP.matcher(text).matches();
        if (doubtful && (type.isInteger() || (mark == ',' && !takesDecimalComma))) {
            throw doubt(text);
        } else if (mark == ',' && !takesDecimalComma) {
            throw new ExecutionException(
                    "'" + text + "' has a decimal comma: write a point, or separate the cells by semicolons");
        } else if (doubtful) {
            firstDoubts.computeIfAbsent(mark, first -> doubt(text).at(place.get()));
        } else {
            sureMarks.add(mark);
        }
        return type.isInteger() ? whole(text.replace(',', '.'), type) : text.replace(',', '.');
    }

    /** The digits of a number such as 2.0, for a column of integers. */
    static String whole(String text, DataType type) {
        if (!text.matches("[-+]?\\d+\\.0+")) {
            throw new ExecutionException(text + " is not written as a whole number, which " + type + " needs");
        }
        return text.substring(0, text.indexOf('.'));
    }

    /** Called after the last row. */
    void requireNoDoubt() {
        EngineException comma = firstDoubts.get(',');
        EngineException point = firstDoubts.get('.');
        if (comma != null && !sureMarks.equals(Set.of(','))) {
            throw comma;
        } else if (point != null && sureMarks.contains(',')) {
            throw point;
        }
    }

    private static ExecutionException doubt(String text) {
        return new ExecutionException(
                "'" + text
                        + "' could have a decimal mark or a thousands separator: save the numbers with a point and no thousands separator");
    }
}
