package io.mvwatch.engine.sql;

import io.mvwatch.engine.sql.Statement.SystemAction;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Parses what follows SYSTEM. */
record SystemParser(Tokens tokens) {
    /** Commands about caches, logs, replication and configuration. */
    private static final Pattern WITHOUT_EFFECT = Pattern.compile(String.join(
            "|",
            "(DROP|CLEAR|PREWARM|SYNC|FLUSH|RESTART|RELOAD|LOAD|UNLOAD|JEMALLOC|UNFREEZE) .*",
            "(STOP|START) (DISTRIBUTED|FETCHES|MOVES|SENDS|REPLICATION|PULLING|CLEANUP|LISTEN)",
            "CANCEL VIEW",
            "WAIT LOADING",
            "RESTORE REPLICA"));

    Statement command() {
        String verb = tokens.name().toUpperCase(Locale.ROOT);
        tokens.accept("REPLICATED");
        String command = verb + " " + tokens.peek().keyword();
        SystemAction action = switch (command) {
            case "REFRESH VIEW" -> SystemAction.REFRESH_VIEW;
            case "WAIT VIEW" -> SystemAction.WAIT_VIEW;
            case "STOP VIEW", "STOP VIEWS", "PAUSE VIEW", "PAUSE VIEWS" -> SystemAction.STOP_VIEW;
            case "START VIEW", "START VIEWS" -> SystemAction.START_VIEW;
            case "STOP MERGES" -> SystemAction.STOP_MERGES;
            case "START MERGES" -> SystemAction.START_MERGES;
            case "STOP TTL" -> SystemAction.STOP_TTL_MERGES;
            case "START TTL" -> SystemAction.START_TTL_MERGES;
            case "RELOAD DICTIONARY", "RELOAD DICTIONARIES" -> SystemAction.RELOAD_DICTIONARY;
            default -> SystemAction.NOTHING;
        };
        if (action == SystemAction.NOTHING) {
            if (!WITHOUT_EFFECT.matcher(command).matches() || command.startsWith("UNLOAD DICTIONAR")) {
                throw tokens.unsupported("SYSTEM " + command.strip());
            }
            tokens.skipStatement();
            return new Statement.SystemCommand(action, null);
        }
        boolean needsName = tokens.next().isAny(Set.of("VIEW", "DICTIONARY"));
        if (command.endsWith(" TTL")) {
            tokens.expect("MERGES");
        }
        CreateParser.cluster(tokens);
        TableName table = tokens.at(Token.Kind.STRING)
                ? Sql.tableName(tokens.string())
                : needsName || !tokens.atStatementEnd() ? tokens.tableName() : null;
        CreateParser.cluster(tokens);
        return new Statement.SystemCommand(action, table);
    }
}
