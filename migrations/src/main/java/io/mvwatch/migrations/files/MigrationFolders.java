package io.mvwatch.migrations.files;

import com.google.common.collect.Streams;
import io.mvwatch.checks.finding.Figures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds the files of folders, and puts them in the order in which a migration tool runs them. */
final class MigrationFolders {
    private static final int MOST_FILES = 20_000;
    private static final int DEEPEST = 4;

    private final Consumer<String> warnings;

    MigrationFolders(Consumer<String> warnings) {
        this.warnings = warnings;
    }

    /** Paths keep their order, but numbered files of one folder are sorted, since a shell puts 10 before 2. */
    List<MigrationFile> find(List<Path> paths) {
        List<List<MigrationFile>> groups = new ArrayList<>();
        MigrationFile previous = null;
        for (Path path : paths) {
            if (Files.isDirectory(path)) {
                groups.add(inFolder(path));
                previous = null;
            } else if (Files.exists(path)) {
                MigrationFile file = MigrationFile.of(path, false);
                if (previous == null
                        || !previous.hasOrder()
                        || !file.hasOrder()
                        || !Objects.equals(previous.path().getParent(), path.getParent())) {
                    groups.add(new ArrayList<>());
                }
                groups.get(groups.size() - 1).add(file);
                previous = file;
            } else {
                throw new MigrationException("There is no file or folder " + path + ".");
            }
        }
        Set<Path> seen = new HashSet<>();
        return groups.stream()
                .flatMap(group -> fromBaseline(
                        group.stream().sorted(MigrationFile.IN_ORDER).toList()))
                .filter(file -> seen.add(file.path().toAbsolutePath().normalize()))
                .toList();
    }

    private List<MigrationFile> inFolder(Path folder) {
        List<MigrationFile> files;
        try (Stream<Path> all = Files.walk(folder, DEEPEST, FileVisitOption.FOLLOW_LINKS)) {
            files = all.filter(path ->
                            path.toString().toLowerCase(Locale.ROOT).endsWith(".sql") && Files.isRegularFile(path))
                    .filter(path -> Streams.stream(folder.relativize(path))
                            .noneMatch(part -> part.toString().startsWith(".")))
                    .limit(MOST_FILES + 1)
                    .map(path -> MigrationFile.of(path, !folder.equals(path.getParent())))
                    .sorted(MigrationFile.IN_ORDER)
                    .toList();
        } catch (IOException | UncheckedIOException unreadable) {
            throw new MigrationException(folder + " cannot be read: " + unreadable.getMessage() + ".");
        }
        if (files.isEmpty() || files.size() > MOST_FILES) {
            throw new MigrationException(folder
                    + (files.isEmpty()
                            ? " holds no .sql file."
                            : " holds more than " + Figures.count(MOST_FILES, "file")
                                    + " of SQL: give the folder of the migrations."));
        }
        requireOneSeries(files);
        if (files.stream().allMatch(file -> file.version().isEmpty())) {
            return files;
        }
        // Such as the dump of the whole schema that dbmate keeps beside its migrations.
        files.stream()
                .filter(file -> !file.hasOrder())
                .forEach(
                        file -> warnings.accept(
                                file.path()
                                        + " was not run, since its name has no number. To run it, give it before or after the folder."));
        return files.stream().filter(MigrationFile::hasOrder).toList();
    }

    private static void requireOneSeries(List<MigrationFile> files) {
        Map<List<BigInteger>, Path> byVersion = new HashMap<>();
        for (MigrationFile file : files) {
            Path other = file.role() != MigrationFile.Role.UP || file.version().isEmpty()
                    ? null
                    : byVersion.putIfAbsent(file.version(), file.path());
            if (other != null && !Objects.equals(other.getParent(), file.path().getParent())) {
                throw new MigrationException(other + " and " + file.path()
                        + " have the same number: give one of their folders, or both in the order in which they run.");
            }
        }
    }

    private static Stream<MigrationFile> fromBaseline(List<MigrationFile> sorted) {
        Optional<MigrationFile> baseline = sorted.stream()
                .filter(file -> file.role() == MigrationFile.Role.BASELINE)
                .reduce((earlier, later) -> later);
        return baseline.map(first -> sorted.stream()
                        .dropWhile(file -> !file.equals(first))
                        .filter(file -> file.equals(first) || !file.version().equals(first.version())))
                .orElse(sorted.stream());
    }
}
