package io.mvwatch.engine.type;

import io.mvwatch.engine.sql.Quoting;
import java.util.List;

/** The pieces of a type's name that need quoting. */
final class TypeNames {
    private TypeNames() {}

    static String string(String text) {
        return Quoting.string(text);
    }

    static String identifier(String name) {
        return name.matches("(?!(?i:null|distinct|all|table|select|from|values)$)[A-Za-z_]\\w*")
                ? name
                : Quoting.backquoted(name);
    }

    static String aggregate(String function, List<String> parameters) {
        return parameters.isEmpty() ? function : function + "(" + String.join(", ", parameters) + ")";
    }
}
