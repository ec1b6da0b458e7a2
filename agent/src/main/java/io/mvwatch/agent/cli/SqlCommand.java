package io.mvwatch.agent.cli;

import io.mvwatch.engine.Engine;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.format.OutputFormat;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code mvwatch sql}. */
@Command(name = "sql", description = "Runs a script on the reference engine, in memory and without a server.")
final class SqlCommand implements Callable<Integer> {
    /** The formats by ClickHouse's names, which are what users type. */
    enum Format {
        Pretty,
        TSV,
        CSV,
        JSONEachRow
    }

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    private CommandSpec spec;

    @Parameters(
            arity = "0..1",
            paramLabel = "FILE",
            defaultValue = "-",
            description = "The script; by default, standard input.")
    private String file = "-";

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "For queries that name none: ${COMPLETION-CANDIDATES}. The default is Pretty.")
    private Format format = Format.Pretty;

    @Override
    public Integer call() {
        Engine engine = new Engine();
        Consumer<Bytes> output = StandardOutput.bytesTo(spec.commandLine().getOut());
        engine.execute(
                InputFiles.script(file),
                result -> OutputFormat.named(Objects.requireNonNullElse(result.format(), format.name()))
                        .write(result.fields(), result.blocks(), engine.zone(), output));
        return ExitCode.NOTHING_FAILING;
    }
}
