package io.mvwatch.alerting.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Files that only their owner may read. They hold row values and the DDL of a production server. */
public final class PrivateFiles {
    private static final Logger LOG = LoggerFactory.getLogger(PrivateFiles.class);

    private PrivateFiles() {}

    public static void write(Path file, byte[] content) throws IOException {
        restrict(Files.createDirectories(file.getParent()));
        restrict(Files.write(file, content));
    }

    /** Creates the data directory, and closes to others what the agent keeps in it. */
    static void prepare(Path directory) throws IOException {
        Files.createDirectories(directory);
        Path database = directory.resolve(Store.FILE);
        if (Files.notExists(database)) {
            // SQLite gives its journal the permissions of this file.
            Files.createFile(database);
        }
        List<Path> entries = list(directory);
        List<Path> own = entries.stream()
                .filter(entry -> entry.getFileName().toString().matches("mvwatch\\.(db.*|lock|ids)|reports"))
                .toList();
        own.forEach(PrivateFiles::restrict);
        if (Files.isDirectory(directory.resolve("reports"))) {
            list(directory.resolve("reports")).forEach(PrivateFiles::restrict);
        }
        // A directory that also holds other files may have to stay open for them.
        if (own.equals(entries)) {
            restrict(directory);
        }
    }

    static void restrict(Path path) {
        PosixFileAttributeView attributes = Files.getFileAttributeView(path, PosixFileAttributeView.class);
        try {
            if (attributes != null) {
                attributes.setPermissions(
                        PosixFilePermissions.fromString(Files.isDirectory(path) ? "rwx------" : "rw-------"));
            }
        } catch (IOException e) {
            // A mounted volume often belongs to another user.
            LOG.warn("Cannot make {} private to its owner: {}", path, e.getMessage());
        }
    }

    private static List<Path> list(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.toList();
        }
    }
}
