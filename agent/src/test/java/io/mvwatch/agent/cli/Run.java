package io.mvwatch.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;

/** What one command printed and returned. */
record Run(int exit, String out, String err) {
    static Run of(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        return new Run(
                Main.run(new PrintWriter(out), new PrintWriter(err, true), arguments), out.toString(), err.toString());
    }

    /** Asserts the one sentence and the exit code of a command that could not run. */
    void assertRefused(String... words) {
        assertThat(err).startsWith("mvwatch: ").hasLineCount(1).contains(words);
        assertThat(out).isEmpty();
        assertThat(exit).isEqualTo(ExitCode.COULD_NOT_RUN);
    }
}
