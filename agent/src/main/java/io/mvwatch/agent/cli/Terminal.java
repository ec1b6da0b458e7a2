package io.mvwatch.agent.cli;

import java.io.Console;
import java.util.Objects;

/** What is done only for a person at a terminal. */
final class Terminal {
    private Terminal() {}

    @SuppressWarnings("SystemConsoleNull") // It is null on Java 17.
    static boolean isPresent() {
        // Before Java 22 there is a console only on a terminal; from then on it has to be asked.
        Console console = System.console();
        try {
            return console != null
                    && (Runtime.version().feature() < 22
                            || (boolean) Console.class.getMethod("isTerminal").invoke(console));
        } catch (ReflectiveOperationException unknown) {
            return false;
        }
    }

    static boolean wantsColour() {
        return isPresent()
                && Objects.requireNonNullElse(System.getenv("NO_COLOR"), "").isEmpty()
                && !"dumb".equals(System.getenv("TERM"));
    }
}
