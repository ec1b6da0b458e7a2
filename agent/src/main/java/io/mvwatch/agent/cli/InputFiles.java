package io.mvwatch.agent.cli;

import io.mvwatch.engine.sql.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;

/** Reads the files that a command names; {@code -} is standard input. */
final class InputFiles {
    static final int MOST_BYTES_OF_ROWS = 256 << 20;

    private InputFiles() {}

    static String script(String file) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes(file, Sql.MAX_CHARACTERS)))
                    .toString();
        } catch (CharacterCodingException notText) {
            throw new Refusal(label(file) + " is not UTF-8 text: save it as UTF-8.");
        }
    }

    static byte[] bytes(String file, int limit) {
        try (InputStream input = file.equals("-") ? System.in : Files.newInputStream(Path.of(file))) {
            byte[] bytes = input.readNBytes(limit + 1);
            if (bytes.length > limit) {
                throw new Refusal(String.format(
                        Locale.ROOT, "%s is larger than the limit of %,d bytes: split it.", label(file), limit));
            }
            return bytes;
        } catch (NoSuchFileException | InvalidPathException missing) {
            throw new Refusal("There is no file " + file + ".");
        } catch (AccessDeniedException denied) {
            throw new Refusal("You may not read " + file + ".");
        } catch (IOException unreadable) {
            throw new Refusal(label(file) + " cannot be read: " + unreadable.getMessage() + ".");
        }
    }

    private static String label(String file) {
        return file.equals("-") ? "The input" : file;
    }
}
