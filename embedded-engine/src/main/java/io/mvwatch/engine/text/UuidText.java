package io.mvwatch.engine.text;

import io.mvwatch.engine.column.Bytes;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** UUIDs, held as 16 bytes in the order in which they are printed. */
public final class UuidText {
    private static final Pattern SHAPE = Pattern.compile("\\p{XDigit}{8}(-?)(?:\\p{XDigit}{4}\\1){3}\\p{XDigit}{12}");

    private UuidText() {}

    public static String format(Bytes uuid) {
        return new StringBuilder(HexFormat.of().formatHex(uuid.array(), uuid.from(), uuid.to()))
                .insert(20, '-')
                .insert(16, '-')
                .insert(12, '-')
                .insert(8, '-')
                .toString();
    }

    /** Null unless the text is 32 hexadecimal digits, with all four dashes or none. */
    public static @Nullable Bytes parse(String text) {
        return SHAPE.matcher(text).matches() ? Bytes.of(HexFormat.of().parseHex(text.replace("-", ""))) : null;
    }
}
