package io.mvwatch.agent.cli;

import io.mvwatch.engine.column.Bytes;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/** Standard output as UTF-8 text, and as bytes for ClickHouse's strings, which need not be text. */
final class StandardOutput extends PrintWriter {
    StandardOutput() {
        super(System.out, false, StandardCharsets.UTF_8);
    }

    /** Writes whole lines to a command's output, and ends the command once nobody reads them. */
    static Consumer<Bytes> bytesTo(PrintWriter out) {
        return lines -> {
            if (out instanceof StandardOutput) {
                out.flush();
                System.out.write(lines.array(), lines.from(), lines.length());
            } else {
                out.print(lines);
            }
            if (out.checkError()) {
                throw new Refusal("The output could not be written: it was closed, or the disk is full.");
            }
        };
    }
}
