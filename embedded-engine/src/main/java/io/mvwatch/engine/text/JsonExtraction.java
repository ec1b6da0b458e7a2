package io.mvwatch.engine.text;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.type.DataType;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a JSON value into a boxed value of one type, or into null where it does not fit. A null that fits stays a {@link Json.Null}.
 * One for a type with JSON or Dynamic in it remembers the types that it has seen, so make one for each column of each block.
 */
public interface JsonExtraction {
    @Nullable
    Object from(Json value);

    /** As JSONExtract does it: a part that does not fit takes its default. */
    static JsonExtraction to(DataType type, ZoneId session) {
        return new JsonExtractions(session, false).to(type);
    }

    /** What a column takes for the result of an extraction. */
    static @Nullable Object boxed(@Nullable Object extracted) {
        if (extracted instanceof List<?> items) {
            return items.stream().map(JsonExtraction::boxed).toList();
        }
        return extracted instanceof Json.Null ? null : extracted;
    }

    /** The members of an object as pairs. Those that do not fit get a default, or are left out. */
    static JsonExtraction entries(JsonExtraction member, boolean keepsMisfits) {
        return value -> value instanceof Json.Container object && object.isObject()
                ? IntStream.range(0, object.names().size())
                        .mapToObj(index -> Arrays.<@Nullable Object>asList(
                                Bytes.of(object.names().get(index)),
                                member.from(object.items().get(index))))
                        .filter(pair -> keepsMisfits || pair.get(1) != null)
                        .toList()
                : null;
    }

    static JsonExtraction array(JsonExtraction element) {
        return value -> value instanceof Json.Container array && !array.isObject()
                ? JsonExtractions.unlessAllMisfit(
                        array.items().stream().map(element::from).toList())
                : null;
    }
}
