package io.mvwatch.engine.function.string;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import java.nio.charset.StandardCharsets;
import java.util.function.UnaryOperator;

/** Bytes as a Java string of one character each, for functions that care only about ASCII marks. */
public final class Latin1 {
    private Latin1() {}

    public static String text(Bytes bytes) {
        return new String(bytes.array(), bytes.from(), bytes.length(), StandardCharsets.ISO_8859_1);
    }

    public static Bytes bytes(String text) {
        return Bytes.of(text.getBytes(StandardCharsets.ISO_8859_1));
    }

    public static Bound mapping(Call call, UnaryOperator<String> function) {
        return Texts.mapping(call, given -> bytes(function.apply(text(given))));
    }
}
