package io.mvwatch.engine.type;

import java.util.List;

/** The pieces of a type's name that need quoting. */
final class TypeNames {
    private TypeNames() {}

    static String string(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
    }

    static String identifier(String name) {
        return name.matches("[A-Za-z_]\\w*") ? name : "`" + name + "`";
    }

    static String aggregate(String function, List<String> parameters) {
        return parameters.isEmpty() ? function : function + "(" + String.join(", ", parameters) + ")";
    }
}
