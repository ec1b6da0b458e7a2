package io.mvwatch.agent.cli;

import io.mvwatch.agent.config.ConfigurationException;
import io.mvwatch.alerting.store.StoreException;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.migrations.files.MigrationException;
import io.mvwatch.sandbox.SandboxException;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns what ends a command into one sentence and an exit code. */
final class Errors {
    private Errors() {}

    static int ofUsage(ParameterException wrong) {
        CommandLine command = wrong.getCommandLine();
        String fix = "see " + command.getCommandSpec().qualifiedName() + " --help.";
        String cause = String.valueOf(wrong.getMessage()).lines().findFirst().orElse("");
        if (wrong instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            // What follows a mistyped flag, and a stray argument, may be a password or a URL that holds one.
            String first = unmatched.getUnmatched().get(0).split("=", 2)[0];
            boolean atTop = command.getParent() == null && first.matches("[a-z-]+");
            cause = first.startsWith("--")
                    ? "Unknown option " + first
                    : atTop ? "Unknown command " + first : "Unexpected argument";
            if (!unmatched.getSuggestions().isEmpty()) {
                fix = "did you mean " + unmatched.getSuggestions().get(0) + "?";
            }
        }
        command.getErr()
                .println("mvwatch: " + cause.replaceFirst("\\.$", "").replaceAll("\\S*://\\S*", "a URL") + ": " + fix);
        return ExitCode.COULD_NOT_RUN;
    }

    static int ofFailure(Throwable failure, PrintWriter err) {
        if (failure instanceof OutOfMemoryError) {
            err.println("mvwatch: Java ran out of memory: give it more, as in JAVA_OPTS=-Xmx4g.");
        } else if (isExpected(failure)) {
            err.println("mvwatch: " + failure.getMessage());
        } else {
            err.println("mvwatch: This is a fault in mvwatch itself; please report it with the lines below.");
            failure.printStackTrace(err);
        }
        err.flush();
        return failure instanceof UnsupportedException ? ExitCode.UNSUPPORTED : ExitCode.COULD_NOT_RUN;
    }

    static void warn(String sentence, PrintWriter err) {
        err.println("mvwatch: warning: " + sentence);
        err.flush();
    }

    private static boolean isExpected(Throwable failure) {
        return failure instanceof Refusal
                || failure instanceof ConfigurationException
                || failure instanceof MigrationException
                || failure instanceof StoreException
                || failure instanceof QueryFailure
                || failure instanceof EngineException
                || failure instanceof SandboxException;
    }
}
