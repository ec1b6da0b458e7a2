package io.mvwatch.engine.function.system;

import io.mvwatch.engine.binary.Widths;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.StringColumn;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Declaration;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a server says about itself and about the sizes of values. */
public final class ServerFunctions {
    private ServerFunctions() {}

    public static void declare(Family family) {
        fixed(family, "hostName", "localhost").alias("hostname");
        fixed(family, "FQDN", "localhost").alias("fullHostName").with(Trait.CASE_INSENSITIVE);
        fixed(family, "currentUser", "default").alias("user", "current_user").with(Trait.CASE_INSENSITIVE);
        fixed(family, "version", "26.7").with(Trait.CASE_INSENSITIVE);
        fixed(family, "queryID", "").alias("query_id").with(Trait.CASE_INSENSITIVE);
        fixed(family, "initialQueryID", "").alias("initial_query_id").with(Trait.CASE_INSENSITIVE);
        family.add(
                        "nowInBlock",
                        call -> call.bind(
                                "now",
                                IntStream.range(0, call.count())
                                        .mapToObj(call::argument)
                                        .toList()))
                .with(Trait.NON_DETERMINISTIC);
        family.add("byteSize", ServerFunctions::byteSize).with(Trait.SEES_NULLS, Trait.SEES_LOW_CARDINALITY);
    }

    /** Each server has its own answer, so like a clock it is never the same twice for all that a comparison knows. */
    private static Declaration fixed(Family family, String name, String answer) {
        return family.add(name, call -> {
                    call.requireCount(0);
                    return Bound.constant(Types.STRING, StringColumn.of(answer));
                })
                .with(Trait.NON_DETERMINISTIC);
    }

    private static Bound byteSize(Call call) {
        call.requireCount(1, Integer.MAX_VALUE);
        if (call.types().stream()
                .anyMatch(type ->
                        type.toString().matches(".*(LowCardinality|AggregateFunction|Nothing|Tuple\\(\\)).*"))) {
            throw call.unsupported();
        }
        return Kernels.perRow(
                Types.UINT64,
                (arguments, row, output) -> output.appendLong(IntStream.range(0, call.count())
                        .mapToLong(index -> byteSize(
                                call.type(index), arguments.column(index).value(row)))
                        .sum()));
    }

    private static long byteSize(DataType type, @Nullable Object value) {
        if (type.isNullable()) {
            return 1 + byteSize(type.unwrapped(), value);
        }
        List<?> parts = value instanceof List<?> list ? list : List.of();
        if (type instanceof TupleType tuple) {
            return IntStream.range(0, tuple.elements().size())
                    .mapToLong(
                            index -> byteSize(tuple.elements().get(index), parts.isEmpty() ? null : parts.get(index)))
                    .sum();
        } else if (type.layout() == Layout.ARRAY) {
            return Long.BYTES
                    + parts.stream()
                            .mapToLong(part -> byteSize(Types.elementOf(type), part))
                            .sum();
        }
        return type == Types.STRING ? Long.BYTES + (value instanceof Bytes text ? text.length() : 0) : Widths.of(type);
    }
}
