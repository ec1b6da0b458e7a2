package io.mvwatch.engine.sql;

import java.util.Set;

/** Passes over the statements that change no table's columns or rows, such as those about users, grants and indexes. */
record AdministrationParser(Tokens tokens) {
    private static final Set<String> VERBS = Set.of("GRANT", "REVOKE", "KILL", "BACKUP", "MOVE", "BEGIN", "COMMIT");
    private static final Set<String> DEFINING_VERBS = Set.of("CREATE", "ALTER", "DROP");
    private static final Set<String> OBJECTS = Set.of(
            "USER",
            "ROLE",
            "ROW",
            "POLICY",
            "MASKING",
            "QUOTA",
            "SETTINGS",
            "PROFILE",
            "NAMED",
            "INDEX",
            "UNIQUE",
            "WORKLOAD",
            "RESOURCE");

    boolean isNext() {
        return tokens.peek().isAny(VERBS)
                || (tokens.peek().isAny(DEFINING_VERBS) && tokens.peek(1).isAny(OBJECTS))
                || (tokens.at("CREATE", "OR", "REPLACE") && tokens.peek(3).isAny(OBJECTS))
                || tokens.at("ALTER", "DATABASE")
                || tokens.at("CHECK", "TABLE")
                || tokens.at("SET", "DEFAULT", "ROLE")
                || (tokens.at("SET", "ROLE") && !tokens.peek(2).is("="));
    }

    /** Nothing of the statement is kept, since it may hold a password. */
    Statement statement() {
        tokens.skipStatement();
        return new Statement.Administration();
    }
}
