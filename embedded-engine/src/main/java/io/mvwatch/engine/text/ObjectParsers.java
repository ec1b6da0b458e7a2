package io.mvwatch.engine.text;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.TypedValue;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DynamicType;
import io.mvwatch.engine.type.JsonType;
import io.mvwatch.engine.type.Types;
import io.mvwatch.engine.type.VariantType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads JSON, Dynamic and Variant values from text. */
final class ObjectParsers {
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?");
    private static final Pattern STRING = Pattern.compile("(?s)'(?:[^'\\\\]++|\\\\.|'')*+'");
    private static final Pattern WHOLE_NUMBERS = Pattern.compile("\\[\\s*-?\\d{1,18}(?:\\s*,\\s*-?\\d{1,18})*+\\s*]");
    private static final Pattern LITERAL = Pattern.compile("(?is)[\\[({].*|[-+.\\de]+|[-+]?(inf|nan)");

    private ObjectParsers() {}

    static ValueReader of(DataType type, TextForm form, ZoneId session) {
        if (type instanceof JsonType json) {
            JsonObjectReader objects = new JsonObjectReader(json, session);
            ValueReader strings = ValueReader.of(Types.STRING.nullable(), form, session);
            return text -> strings.value(text) instanceof Bytes string ? objects.read(string) : null;
        }
        return text -> {
            if (text.toString().equalsIgnoreCase(form == TextForm.QUOTED ? "NULL" : "\\N")) {
                return null;
            }
            return type instanceof VariantType variant
                    ? alternative(variant, text, form, session)
                    : dynamic(text, form, session);
        };
    }

    /** Numbers, strings and arrays of integers, as VALUES has them. */
    private static TypedValue dynamic(Bytes text, TextForm form, ZoneId session) {
        String written = text.toString();
        if (form != TextForm.QUOTED) {
            throw new UnsupportedException("inferring the type of a Dynamic from CSV or TSV");
        } else if (STRING.matcher(written).matches()) {
            Bytes string = (Bytes) Objects.requireNonNull(new LiteralReader(text, session).readAll(Types.STRING));
            DataType type = TimeInference.typeOf(string.toString());
            return new TypedValue(
                    type, ValueReader.of(type, TextForm.PLAIN, session).value(string));
        } else if (NUMBER.matcher(written).matches() || written.equals("true") || written.equals("false")) {
            return new DynamicReader(JsonType.DEFAULT, session).read(Objects.requireNonNull(JsonText.parse(text)));
        } else if (WHOLE_NUMBERS.matcher(written).matches()) {
            DataType type = new ArrayType(Types.INT64);
            return TypedValue.of(type, new LiteralReader(text, session).readAll(type));
        } else if (LITERAL.matcher(written).matches()) {
            throw new UnsupportedException("inferring the type of a Dynamic from " + written);
        }
        throw ScalarParser.refusal(text, DynamicType.DEFAULT);
    }

    /** Any other alternative goes before a float, and that before String. A text that two others take is declined. */
    private static TypedValue alternative(VariantType variant, Bytes text, TextForm form, ZoneId session) {
        List<TypedValue> candidates = new ArrayList<>();
        variant.alternatives()
                .forEach(type -> attempt(type, text, form, session).ifPresent(candidates::add));
        if (candidates.size() > 1) {
            candidates.removeIf(candidate -> candidate.type().unwrapped() == Types.STRING);
        }
        if (candidates.stream().anyMatch(candidate -> candidate.type().isInteger())) {
            candidates.removeIf(candidate -> candidate.type().isFloat());
        }
        if (candidates.isEmpty()) {
            throw ScalarParser.refusal(text, variant);
        } else if (candidates.size() > 1 || !isPlainlyWritten(candidates.get(0), text, form, session)) {
            throw new UnsupportedException("choosing the type of '" + text + "' in " + variant);
        }
        return candidates.get(0);
    }

    /** The readers forgive more than ClickHouse does when it tries a type: numbers that wrap around, and odd forms of dates and truth values. */
    private static boolean isPlainlyWritten(TypedValue candidate, Bytes text, TextForm form, ZoneId session) {
        DataType type = candidate.type().unwrapped();
        return type.isString()
                || type.isFloat()
                || ValueWriter.of(type, candidate.column(), form == TextForm.QUOTED ? form : TextForm.PLAIN, session)
                        .text(0)
                        .replace(" ", "")
                        .equals(text.toString().replace(" ", ""));
    }

    private static Optional<TypedValue> attempt(DataType type, Bytes text, TextForm form, ZoneId session) {
        try {
            return text.length() == 0 && !type.unwrapped().isString()
                    ? Optional.empty()
                    : Optional.ofNullable(ValueReader.of(type, form, session).value(text))
                            .map(value -> TypedValue.of(type, value));
        } catch (ExecutionException otherType) {
            return Optional.empty();
        }
    }
}
