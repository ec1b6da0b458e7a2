package io.mvwatch.engine.differential;

import static org.assertj.core.api.Assertions.fail;

import io.mvwatch.engine.Engine;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.format.OutputFormat;
import io.mvwatch.sandbox.ClickHouse;
import io.mvwatch.sandbox.QueryRefusedException;
import io.mvwatch.sandbox.testing.SandboxExtension;
import io.mvwatch.sandbox.testing.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** A fresh database on a real ClickHouse and a fresh engine, which are given the same statements. */
public final class Twins implements AutoCloseable {
    private static final String REFUSED = "refused: ";
    private static final String EITHER = "either: ";
    private static final String UNSUPPORTED = "unsupported: ";
    private static final int SHOWN_CHARACTERS = 400;

    private final TestDatabase database;
    private final Engine engine = new Engine();
    private final StringBuilder sessionSettings = new StringBuilder();
    private final List<String> differences = new ArrayList<>();

    public Twins() {
        this(SandboxExtension.shared());
    }

    Twins(ClickHouse server) {
        database = TestDatabase.create(server);
        engine.execute("CREATE DATABASE " + database.name() + "; USE " + database.name());
    }

    /** Runs one statement on both. It must print the same, unless a prefix says that both refuse it or the engine declines it. */
    public void run(String line) {
        String sql = line.replace("$database", database.name())
                .replaceFirst("^(" + REFUSED + "|" + EITHER + "|" + UNSUPPORTED + ")", "");
        String expected = onClickHouse(sql);
        String actual = onEngine(sql);
        boolean agreed;
        if (line.startsWith(UNSUPPORTED)) {
            agreed = actual.startsWith(UNSUPPORTED) && !expected.startsWith(REFUSED);
        } else if (line.startsWith(REFUSED) || (line.startsWith(EITHER) && expected.startsWith(REFUSED))) {
            agreed = actual.startsWith(REFUSED)
                    && expected.startsWith(REFUSED)
                    && Refusal.agree(actual.substring(REFUSED.length()), expected);
        } else {
            agreed = actual.equals(expected);
        }
        if (!agreed) {
            differences.add("%s%n    engine:     %s%n    ClickHouse: %s"
                    .formatted(line, excerpt(actual, expected), excerpt(expected, actual)));
        }
        if (sql.startsWith("SET ")) {
            sessionSettings.append(sql).append(";\n");
        }
    }

    public void assertAgreed() {
        if (!differences.isEmpty()) {
            fail("%d statements differ:%n%s", differences.size(), String.join("\n", differences));
        }
    }

    @Override
    public void close() {
        database.close();
    }

    private String onClickHouse(String sql) {
        try {
            return new String(database.queryBytes(sessionSettings + sql, "TSV"), StandardCharsets.ISO_8859_1);
        } catch (QueryRefusedException refused) {
            return REFUSED + refused.getMessage();
        }
    }

    private String onEngine(String sql) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        try {
            engine.execute(
                    sql,
                    result -> OutputFormat.named(Objects.requireNonNullElse(result.format(), "TSV"))
                            .write(
                                    result.fields(),
                                    result.blocks(),
                                    engine.zone(),
                                    lines -> output.writeBytes(lines.toArray())));
            return output.toString(StandardCharsets.ISO_8859_1);
        } catch (EngineException failure) {
            return (failure instanceof UnsupportedException ? UNSUPPORTED : REFUSED) + failure.getMessage();
        }
    }

    /** A text from the first line that differs. */
    private static String excerpt(String text, String other) {
        int start = text.lastIndexOf('\n', Arrays.mismatch(text.toCharArray(), other.toCharArray()) - 1) + 1;
        return text.substring(start, Math.min(text.length(), start + SHOWN_CHARACTERS))
                .replace("\n", " | ")
                .replace('\t', ',');
    }
}
