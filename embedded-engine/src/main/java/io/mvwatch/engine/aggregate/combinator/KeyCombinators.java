package io.mvwatch.engine.aggregate.combinator;

import io.mvwatch.engine.aggregate.state.AggregateCall;
import io.mvwatch.engine.aggregate.state.Aggregation;
import io.mvwatch.engine.aggregate.state.ForwardingStates;
import io.mvwatch.engine.aggregate.state.Values;
import io.mvwatch.engine.binary.MemoryImage;
import io.mvwatch.engine.binary.Widths;
import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.column.TupleColumn;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The combinators that run an aggregate once for each key of a map or each position in an array. */
public final class KeyCombinators {
    private KeyCombinators() {}

    public static Aggregation perKey(DataType key, Aggregation inner) {
        return new Aggregation(
                new MapType(key, inner.resultType()),
                () -> new KeyedStates(key, inner.states().get(), KeyedStates.Form.KEYS),
                inner.exchangeable() && (Values.hasPlainForm(key) || key.isString() || key == Types.UUID));
    }

    public static Aggregation perPosition(AggregateCall call, Aggregation inner) {
        return new Aggregation(
                new ArrayType(inner.resultType()),
                () ->
                        new ForwardingStates(
                                new KeyedStates(Types.UINT32, inner.states().get(), KeyedStates.Form.POSITIONS)) {
                            @Override
                            public void add(List<Column> arguments, int[] groups) {
                                ArrayColumn first = (ArrayColumn) arguments.get(0);
                                int[] owners = first.ownerRows();
                                List<Column> entries = new ArrayList<>(RowCombinators.elements(call, arguments));
                                entries.add(
                                        0,
                                        new LongColumn(IntStream.range(0, owners.length)
                                                .mapToLong(position -> position - first.start(owners[position]))
                                                .toArray()));
                                super.add(
                                        List.of(new ArrayColumn(
                                                new TupleColumn(entries, owners.length), first.offsets())),
                                        groups);
                            }

                            @Override
                            public Column result(int groupCount) {
                                return side((ArrayColumn) super.result(groupCount), 1);
                            }
                        },
                inner.exchangeable());
    }

    /** sumMap and its kin over an array of keys and one of values, or a tuple of both. A sum of zero drops its key. */
    public static Aggregation perMappedKey(
            AggregateCall call, Function<AggregateCall, Aggregation> function, boolean dropsZeros) {
        boolean inTuple = call.arguments().size() == 1 && call.argument(0) instanceof TupleType;
        List<DataType> arrays = inTuple ? ((TupleType) call.argument(0)).elements() : call.arguments();
        if (arrays.size() != 2
                || !call.parameters().isEmpty()
                || !arrays.stream()
                        .allMatch(array -> array instanceof ArrayType && MemoryImage.exists(Types.elementOf(array)))) {
            throw call.unsupported();
        }
        DataType key = Types.elementOf(arrays.get(0));
        Aggregation inner =
                function.apply(new AggregateCall(call.name(), List.of(), List.of(Types.elementOf(arrays.get(1)))));
        return new Aggregation(
                new TupleType(List.of(new ArrayType(key), new ArrayType(inner.resultType()))),
                () -> new ForwardingStates(new KeyedStates(key, inner.states().get(), KeyedStates.Form.KEYS)) {
                    @Override
                    public void add(List<Column> arguments, int[] groups) {
                        List<Column> columns = inTuple ? ((TupleColumn) arguments.get(0)).elements() : arguments;
                        List<Column> entries = RowCombinators.elements(call, columns);
                        super.add(
                                List.of(new ArrayColumn(
                                        new TupleColumn(entries, entries.get(0).size()),
                                        ((ArrayColumn) columns.get(0)).offsets())),
                                groups);
                    }

                    @Override
                    public Column result(int groupCount) {
                        ArrayColumn all = (ArrayColumn) super.result(groupCount);
                        ArrayColumn kept = dropsZeros ? withoutZeros(all) : all;
                        return new TupleColumn(List.of(side(kept, 0), side(kept, 1)), groupCount);
                    }
                },
                // ClickHouse has two versions of this state, which agree only where the sum is as wide as its terms.
                dropsZeros
                        && Values.hasPlainForm(key)
                        && inner.resultType().equals(Types.elementOf(arrays.get(1)))
                        && Widths.of(inner.resultType()) >= Long.BYTES);
    }

    private static ArrayColumn side(ArrayColumn maps, int side) {
        return new ArrayColumn(((TupleColumn) maps.elements()).element(side), maps.offsets());
    }

    private static ArrayColumn withoutZeros(ArrayColumn maps) {
        boolean[] keep = Columns.truth(side(maps, 1).elements());
        int[] keptBefore = new int[keep.length + 1];
        for (int entry = 0; entry < keep.length; entry++) {
            keptBefore[entry + 1] = keptBefore[entry] + (keep[entry] ? 1 : 0);
        }
        return new ArrayColumn(maps.elements().filter(keep), Rows.take(keptBefore, maps.offsets()));
    }
}
