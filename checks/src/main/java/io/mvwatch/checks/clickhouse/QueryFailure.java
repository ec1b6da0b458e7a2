package io.mvwatch.checks.clickhouse;

import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A query that gave no complete answer. The message is one line, without a stack trace or a password. */
public final class QueryFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int LONGEST_MESSAGE = 400;
    private static final Pattern CODE = Pattern.compile("Code: (\\d+)\\. (?:DB::\\w+: )?");
    private static final Pattern GRANT = Pattern.compile("necessary to have the grant (.+?)\\.(?: |$)");

    public enum Kind {
        UNREACHABLE(),
        /** A proxy has no server for the query, or the server takes no more queries for now. */
        UNAVAILABLE(202),
        AUTHENTICATION(192, 193, 194, 516),
        DENIED(164, 291, 452, 497),
        TIMEOUT(159, 160, 209),
        MEMORY(241),
        /** The user's profile limits the rows, bytes or partitions of a query. */
        READ_LIMIT(158, 191, 307, 396, 565),
        UNKNOWN_TABLE(60, 81, 218),
        /** The query does not fit the tables as they are now. */
        INVALID_QUERY(8, 10, 16, 42, 43, 44, 46, 47, 53, 62, 184, 215, 386),
        /** A function refused a value. */
        BAD_VALUE(
                6, 25, 26, 27, 32, 38, 41, 69, 70, 72, 117, 128, 131, 153, 190, 321, 349, 376, 395, 407, 441, 467, 675,
                676, 691),
        /** The result ended early. */
        CUT(),
        OTHER();

        @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
        private final Set<Integer> codes;

        Kind(Integer... codes) {
            this.codes = Set.of(codes);
        }
    }

    private final Kind kind;

    public QueryFailure(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    /** The failure that an exception text of ClickHouse describes, if the text holds one. */
    public static Optional<QueryFailure> reportedIn(String text) {
        Matcher code = CODE.matcher(text);
        if (!code.find()) {
            return Optional.empty();
        }
        int number = Integer.parseInt(code.group(1));
        Kind kind = Arrays.stream(Kind.values())
                .filter(each -> each.codes.contains(number))
                .findFirst()
                .orElse(text.contains("while executing 'FUNCTION ") ? Kind.BAD_VALUE : Kind.OTHER);
        Matcher grant = GRANT.matcher(text);
        return Optional.of(new QueryFailure(
                kind,
                grant.find()
                        ? "a grant is missing: run GRANT " + grant.group(1) + " TO the audit's user"
                        : gist(text.substring(code.end())) + " (code " + number + ")"));
    }

    /** The first line of an exception's text, without the query plan and version that ClickHouse appends. */
    public static String gist(String text) {
        String line = text.lines()
                .findFirst()
                .orElse("")
                .replaceFirst(
                        "(: while executing|: While executing|\\.? In scope |,? Stack trace|\\.? \\([A-Z_]+\\)| \\(version ).*",
                        "");
        return line.length() > LONGEST_MESSAGE ? line.substring(0, LONGEST_MESSAGE) + "…" : line;
    }

    public Kind kind() {
        return kind;
    }

    /** Whether a query over less data may succeed. */
    public boolean isTooLarge() {
        return kind == Kind.MEMORY || kind == Kind.TIMEOUT || kind == Kind.READ_LIMIT;
    }

    /** Whether the same query may succeed a moment later. */
    boolean mayPass() {
        return kind == Kind.CUT || kind == Kind.UNAVAILABLE;
    }

    @Override
    public String getMessage() {
        return Objects.requireNonNull(super.getMessage());
    }
}
