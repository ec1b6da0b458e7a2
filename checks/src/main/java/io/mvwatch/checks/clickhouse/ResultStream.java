package io.mvwatch.checks.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The body of a response. ClickHouse reports an error after the first bytes at the end of a response that began well,
 * so the last bytes are held back until it is known that they are data.
 */
final class ResultStream extends InputStream {
    /** ClickHouse cuts the text of such an error at 16 KiB. */
    private static final int HELD_BACK = 17 << 10;

    private static final int FIRST_BUFFER = 64 << 10;
    /** A result of up to this size has arrived whole before any of it is handed on, and so can be asked for again. */
    private static final int LARGEST_BUFFER = 1 << 20;

    private static final Pattern ERROR_START = Pattern.compile("Code: \\d+\\. DB::");
    /** The error's name and the server's version, and since 25.11 a closing frame. */
    private static final Pattern ERROR_END =
            Pattern.compile("\\([A-Z_0-9]+\\)( \\(version [^\\n]*\\))?\\r?\\n(\\d+ \\w+\\r\\n__exception__\\r\\n)?\\z");

    private final InputStream body;
    private final Runnable release;
    private final Function<Exception, QueryFailure> wording;
    private byte[] buffer = new byte[FIRST_BUFFER];
    private int start;
    private int end;
    private boolean ended;

    /** Reads ahead at once, and throws {@link QueryFailure} like every later read. */
    ResultStream(InputStream body, Runnable release, Function<Exception, QueryFailure> wording) {
        this.body = body;
        this.release = release;
        this.wording = wording;
        try {
            fill();
            while (!ended && buffer.length < LARGEST_BUFFER) {
                buffer = Arrays.copyOf(buffer, buffer.length * 4);
                fill();
            }
        } catch (QueryFailure failure) {
            release.run();
            throw failure;
        }
    }

    boolean isEmpty() {
        return ended && end == 0;
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        if (!ended && end - start <= HELD_BACK) {
            System.arraycopy(buffer, start, buffer, 0, end - start);
            end -= start;
            start = 0;
            fill();
        }
        int count = Math.min(length, end - start - (ended ? 0 : HELD_BACK));
        System.arraycopy(buffer, start, into, offset, count);
        start += count;
        return count == 0 && length > 0 ? -1 : count;
    }

    @Override
    public void close() {
        release.run();
    }

    private void fill() {
        int count = 0;
        try {
            while (end < buffer.length && (count = body.read(buffer, end, buffer.length - end)) >= 0) {
                end += count;
            }
        } catch (IOException | RuntimeException broken) {
            // Since 24.11 ClickHouse leaves out the last chunk after an error.
            throw trailingError().orElseGet(() -> wording.apply(broken));
        }
        if (count < 0) {
            trailingError().ifPresent(failure -> {
                throw failure;
            });
            ended = true;
        }
    }

    private Optional<QueryFailure> trailingError() {
        int length = Math.min(end, HELD_BACK);
        if (length == 0 || buffer[end - 1] != '\n') {
            return Optional.empty();
        }
        String tail = new String(buffer, end - length, length, UTF_8);
        if (!ERROR_END.matcher(tail).find()) {
            return Optional.empty();
        }
        // The rows before it may quote errors too.
        Matcher starts = ERROR_START.matcher(tail);
        int last = -1;
        while (starts.find()) {
            last = starts.start();
        }
        return last < 0 ? Optional.empty() : QueryFailure.reportedIn(tail.substring(last));
    }
}
