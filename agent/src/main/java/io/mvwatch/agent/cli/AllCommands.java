package io.mvwatch.agent.cli;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** {@code mvwatch} with all its commands, from which the build writes the shell's completion. */
@Command(
        subcommands = {
            AuditCommand.class,
            CheckCommand.class,
            RepairCommand.class,
            ReplayCompareCommand.class,
            SqlCommand.class,
            AgentCommand.class,
            DemoCommand.class,
        })
final class AllCommands extends Main {
    /** Reading a command's options takes much of a start, so one that is not named gets only its description. */
    static CommandLine neededFor(String... arguments) {
        CommandLine line = new CommandLine(new Main());
        for (Class<?> type : AllCommands.class.getAnnotation(Command.class).subcommands()) {
            Command command = type.getAnnotation(Command.class);
            if (List.of(arguments).contains(command.name())) {
                line.addSubcommand(type);
            } else {
                CommandSpec outline = CommandSpec.create().name(command.name());
                outline.usageMessage().description(command.description());
                line.addSubcommand(outline);
            }
        }
        return line;
    }
}
