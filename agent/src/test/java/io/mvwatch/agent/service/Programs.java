package io.mvwatch.agent.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the programs that end-to-end tests need. */
final class Programs {
    private Programs() {}

    /** Skips the test if the program is missing, unless CI is true. */
    static Path require(String name) {
        Optional<Path> found = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> Path.of(directory, name))
                .filter(Files::isExecutable)
                .findFirst();
        String missing = name + " is not on PATH; .ci/run installs it";
        assumeTrue(found.isPresent() || "true".equals(System.getenv("CI")), missing);
        return found.orElseThrow(() -> new AssertionError(missing));
    }

    /** Runs a program, which must succeed, and gives its output. */
    static String run(String name, String... arguments) throws IOException, InterruptedException {
        Process process = command(name, arguments).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output.strip();
    }

    static ProcessBuilder command(String name, String... arguments) {
        return new ProcessBuilder(Stream.concat(Stream.of(require(name).toString()), Stream.of(arguments))
                        .toList())
                .redirectErrorStream(true);
    }
}
