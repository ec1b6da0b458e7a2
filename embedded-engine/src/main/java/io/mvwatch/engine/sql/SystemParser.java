package io.mvwatch.engine.sql;

import io.mvwatch.engine.sql.Statement.SystemAction;
import java.util.Locale;

/** Parses what follows SYSTEM. */
record SystemParser(Tokens tokens) {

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
            case "CANCEL VIEW", "FLUSH LOGS", "SYNC REPLICA" -> SystemAction.NOTHING;
            default -> throw tokens.unsupported("SYSTEM " + command.strip());
        };
        boolean needsName = tokens.next().is("VIEW");
        if (command.endsWith(" TTL")) {
            tokens.expect("MERGES");
        }
        CreateParser.cluster(tokens);
        TableName table = needsName || !tokens.atStatementEnd() ? tokens.tableName() : null;
        return new Statement.SystemCommand(action, table);
    }
}
