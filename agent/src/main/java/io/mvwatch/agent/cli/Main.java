package io.mvwatch.agent.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code mvwatch} command. */
@Command(
        name = "mvwatch",
        description =
                "Monitors ClickHouse materialized views and audits what they wrote. Only repair --apply and repair --undo write to ClickHouse.",
        mixinStandardHelpOptions = true,
        versionProvider = Version.class,
        scope = ScopeType.INHERIT,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:nothing failing",
            "1:something failing",
            "2:could not run",
            "3:unsupported by the reference engine"
        })
public sealed class Main implements Runnable permits AllCommands {
    Main() {}

    public static void main(String[] arguments) {
        System.exit(run(new StandardOutput(), new PrintWriter(System.err, true, UTF_8), arguments));
    }

    /** Runs one command and returns its exit code. */
    public static int run(PrintWriter out, PrintWriter err, String... arguments) {
        try {
            return AllCommands.neededFor(arguments)
                    .setOut(out)
                    .setErr(err)
                    .setExpandAtFiles(false)
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .setParameterExceptionHandler((wrong, given) -> Errors.ofUsage(wrong))
                    .setExecutionExceptionHandler((failure, command, parsed) -> Errors.ofFailure(failure, err))
                    .execute(arguments);
        } catch (OutOfMemoryError | StackOverflowError exhausted) {
            return Errors.ofFailure(exhausted, err);
        } finally {
            out.flush();
        }
    }

    @Override
    public void run() {
        throw new Refusal("No command was given: see mvwatch --help, or try mvwatch demo.");
    }
}
