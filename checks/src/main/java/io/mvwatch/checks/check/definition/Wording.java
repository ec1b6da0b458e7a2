package io.mvwatch.checks.check.definition;

import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** Phrases that several findings share. */
final class Wording {
    private static final int MOST_NAMES = 6;
    private static final int LONGEST_EXPRESSION = 100;

    private Wording() {}

    /** "a", "a and b", "a, b and c"; a long list ends in a count. */
    static String list(Collection<?> items) {
        List<String> names =
                items.stream().limit(MOST_NAMES).map(Object::toString).collect(Collectors.toCollection(ArrayList::new));
        if (items.size() > MOST_NAMES) {
            names.add((items.size() - MOST_NAMES) + " more");
        }
        int last = names.size() - 1;
        return last < 1
                ? String.join("", names)
                : String.join(", ", names.subList(0, last)) + " and " + names.get(last);
    }

    static String sql(Expression expression) {
        String text = Sql.print(expression);
        return text.length() > LONGEST_EXPRESSION ? text.substring(0, LONGEST_EXPRESSION) + "…" : text;
    }
}
