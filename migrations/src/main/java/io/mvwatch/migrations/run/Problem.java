package io.mvwatch.migrations.run;

import io.mvwatch.checks.catalog.Secrets;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.SyntaxException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.migrations.files.Step;
import org.jspecify.annotations.Nullable;

/**
 * Why a statement, an insert or a view did not run.
 *
 * @param step absent if no statement of a migration is at fault
 */
public record Problem(@Nullable Step step, EngineException error) {
    /** Whether ClickHouse would fail too, as far as the engine knows. */
    public boolean isRefusal() {
        return error instanceof ExecutionException || error instanceof SyntaxException;
    }

    /** The cause alone, as a clause without the place that the engine adds. */
    public String cause() {
        String text = error instanceof UnsupportedException unsupported
                ? "the reference engine does not support " + unsupported.feature()
                : String.valueOf(error.getMessage())
                        .replaceFirst("(?s) \\(line \\d+, column \\d+, near \".*", "")
                        .replaceFirst("^In the view \\S+: ", "");
        return Secrets.mask(Character.toLowerCase(text.charAt(0)) + text.substring(1));
    }

    /** The cause with its place. */
    public String reason() {
        return step == null ? cause() : step.location() + " was not run, as " + cause();
    }
}
