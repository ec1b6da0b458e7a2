package io.mvwatch.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;

/** The pinned chdb package and the sandbox's own scripts, in the user's cache. */
final class Installation {
    /** 3.4.0 is ClickHouse 26.7, and 3.2.0 is 26.5. */
    private static final String CHDB_VERSION = System.getenv().getOrDefault("MVWATCH_SANDBOX_CHDB", "3.4.0");

    private static final List<String> SCRIPTS = List.of("supervisor.js", "server.js", "sessions.js", "config.xml");

    private Installation() {}

    /** Returns the supervisor's script. Synchronized because a file lock only keeps other processes out. */
    static synchronized Path ensure(Consumer<String> progress) {
        if (!CHDB_VERSION.matches("\\d+\\.\\d+\\.\\d+")) {
            throw new SandboxException("MVWATCH_SANDBOX_CHDB must be a version of the chdb package, such as 3.2.0.");
        }
        Path home = cache().resolve("mvwatch").resolve("chdb-" + CHDB_VERSION);
        try (FileChannel lock = FileChannel.open(Files.createDirectories(home).resolve("lock"), CREATE, WRITE)) {
            if (lock.tryLock() == null) {
                if (!isInstalled(home)) {
                    progress.accept("Waiting for another mvwatch to finish installing ClickHouse...");
                }
                lock.lock();
            }
            if (!isInstalled(home)) {
                install(home, progress);
            }
            return extractScripts(home);
        } catch (IOException e) {
            throw new SandboxException("Cannot write to " + home + ": set XDG_CACHE_HOME to a writable directory.", e);
        } catch (InterruptedException e) {
            throw SandboxException.interrupted(e);
        }
    }

    static Process startNodeProgram(ProcessBuilder builder) {
        try {
            return builder.start();
        } catch (IOException e) {
            throw new SandboxException(
                    "The sandbox needs Node.js 18 or later with npm on the PATH: install it from https://nodejs.org.",
                    e);
        }
    }

    private static Path cache() {
        String configured = System.getenv("XDG_CACHE_HOME");
        return configured == null || configured.isEmpty()
                ? Path.of(System.getProperty("user.home"), ".cache")
                : Path.of(configured);
    }

    private static boolean isInstalled(Path home) {
        return Files.exists(home.resolve("installed")) && Files.isDirectory(home.resolve("node_modules/chdb"));
    }

    private static void install(Path home, Consumer<String> progress) throws IOException, InterruptedException {
        Path log = home.resolve("npm.log");
        Files.deleteIfExists(home.resolve("installed"));
        // "ci" would need a lock file, which names a registry; an exact version pins the native package too.
        Process npm = startNodeProgram(new ProcessBuilder(
                        "npm",
                        "install",
                        "--prefix",
                        home.toString(),
                        "--ignore-scripts",
                        "--include=optional",
                        "--no-audit",
                        "--no-fund",
                        "--no-package-lock",
                        "--save-exact",
                        "chdb@" + CHDB_VERSION)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile()));
        progress.accept(
                "Installing ClickHouse (npm package chdb " + CHDB_VERSION + ", 570 MB) into " + home + ", once...");
        // npm passes over an optional package that it cannot fetch, and the native library is one.
        if (npm.waitFor() != 0 || !Files.isDirectory(home.resolve("node_modules/@chdb"))) {
            throw new SandboxException("npm could not install chdb " + CHDB_VERSION
                    + ", which needs Linux or macOS and access to the npm registry: see " + log + ".");
        }
        Files.createFile(home.resolve("installed"));
    }

    /** Scripts go into a directory named after their content, so that versions of mvwatch can share the cache. */
    private static Path extractScripts(Path home) throws IOException {
        Map<String, String> contents = new TreeMap<>();
        for (String name : SCRIPTS) {
            contents.put(name, resource(name));
        }
        Path scripts = home.resolve(
                "scripts-" + UUID.nameUUIDFromBytes(contents.toString().getBytes(UTF_8)));
        if (!Files.isDirectory(scripts)) {
            Path staged = Files.createDirectories(home.resolve("staged"));
            for (Map.Entry<String, String> script : contents.entrySet()) {
                Files.writeString(staged.resolve(script.getKey()), script.getValue());
            }
            Files.move(staged, scripts, StandardCopyOption.ATOMIC_MOVE);
        }
        return scripts.resolve("supervisor.js");
    }

    private static String resource(String name) throws IOException {
        try (InputStream stream = Objects.requireNonNull(Installation.class.getResourceAsStream(name), name)) {
            return new String(stream.readAllBytes(), UTF_8);
        }
    }
}
