package io.mvwatch.engine.format;

import io.mvwatch.engine.aggregate.StateColumns;
import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.LittleEndian;
import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.DictionaryColumn;
import io.mvwatch.engine.column.NullableColumn;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.column.StateColumn;
import io.mvwatch.engine.column.TupleColumn;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.JsonType;
import io.mvwatch.engine.type.LowCardinalityType;
import io.mvwatch.engine.type.NullableType;
import io.mvwatch.engine.type.SimpleAggregateFunctionType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import io.mvwatch.engine.type.VariantType;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Decodes the columns of one type in the Native format. */
interface NativeColumn {
    static NativeColumn of(DataType type) {
        if (type instanceof SimpleAggregateFunctionType simple) {
            return of(simple.inner());
        } else if (type instanceof LowCardinalityType coded) {
            return new Coded(of(coded.unwrapped()), coded.isNullable());
        }
        return switch (type.layout()) {
            case LONG, DOUBLE, BYTES, WIDE -> new Scalars(type);
            case NULLABLE -> new Nullables(of(((NullableType) type).inner()));
            case ARRAY -> new Sequences(of(Types.elementOf(type)));
            case TUPLE ->
                new Tuples(((TupleType) type)
                        .elements().stream().map(NativeColumn::of).toList());
            case OBJECT ->
                type instanceof JsonType json
                        ? new NativeJson(json)
                        : type instanceof VariantType variant
                                ? new NativeVariant(variant.alternatives())
                                : new NativeDynamic();
            case STATE -> new States(StateColumns.reader((AggregateFunctionType) type));
        };
    }

    /** Reads what comes before the data of the outermost column. */
    default void readPrefix(BinaryInput input) {}

    Column read(BinaryInput input, int rows);

    record Scalars(DataType type) implements NativeColumn {
        @Override
        public Column read(BinaryInput input, int rows) {
            return NativeScalars.read(type, input, rows);
        }
    }

    record States(Function<BinaryInput, Bytes> reader) implements NativeColumn {
        @Override
        public Column read(BinaryInput input, int rows) {
            Object[] states = new Object[input.require(rows)];
            Arrays.setAll(states, row -> reader.apply(input));
            return new StateColumn(states);
        }
    }

    record Nullables(NativeColumn values) implements NativeColumn {
        @Override
        public void readPrefix(BinaryInput input) {
            values.readPrefix(input);
        }

        @Override
        public Column read(BinaryInput input, int rows) {
            Bytes flags = input.view(rows);
            boolean[] nulls = new boolean[rows];
            for (int row = 0; row < rows; row++) {
                nulls[row] = flags.at(row) != 0;
            }
            return new NullableColumn(values.read(input, rows), nulls);
        }
    }

    record Sequences(NativeColumn elements) implements NativeColumn {
        @Override
        public void readPrefix(BinaryInput input) {
            elements.readPrefix(input);
        }

        @Override
        public Column read(BinaryInput input, int rows) {
            Bytes ends = input.view((long) rows * Long.BYTES);
            int[] offsets = new int[rows + 1];
            for (int row = 0; row < rows; row++) {
                offsets[row + 1] =
                        Rows.checkedLength(LittleEndian.getLong(ends.array(), ends.from() + row * Long.BYTES));
                if (offsets[row + 1] < offsets[row]) {
                    throw new ExecutionException("The Native stream is damaged: an array ends before it starts");
                }
            }
            return new ArrayColumn(elements.read(input, offsets[rows]), offsets);
        }
    }

    record Tuples(List<NativeColumn> elements) implements NativeColumn {
        @Override
        public void readPrefix(BinaryInput input) {
            elements.forEach(element -> element.readPrefix(input));
        }

        @Override
        public Column read(BinaryInput input, int rows) {
            if (elements.isEmpty()) {
                input.view(rows);
            }
            return new TupleColumn(
                    elements.stream().map(element -> element.read(input, rows)).toList(), rows);
        }
    }

    /** LowCardinality: each block brings its own dictionary, whose first entry stands for NULL if the type is nullable. */
    record Coded(NativeColumn entries, boolean nullable) implements NativeColumn {
        private static final long VERSION = 1;
        private static final long SHARED_DICTIONARY = 1 << 8;
        private static final long OWN_DICTIONARY = 1 << 9;

        @Override
        public void readPrefix(BinaryInput input) {
            check(input.readUnsigned(Long.BYTES) == VERSION);
        }

        @Override
        public Column read(BinaryInput input, int rows) {
            if (rows == 0) {
                return dictionary(input, 0);
            }
            long flags = input.readUnsigned(Long.BYTES);
            check((flags & (SHARED_DICTIONARY | OWN_DICTIONARY | 0xFC)) == OWN_DICTIONARY);
            int width = 1 << (flags & 3);
            Column dictionary = dictionary(input, Rows.checkedLength(input.readUnsigned(Long.BYTES)));
            check(input.readUnsigned(Long.BYTES) == rows);
            Bytes stored = input.view((long) rows * width);
            int[] codes = new int[rows];
            int size = dictionary.size();
            for (int row = 0; row < rows; row++) {
                long code = width == 1
                        ? stored.at(row)
                        : LittleEndian.get(stored.array(), stored.from() + row * width, width);
                check(code >= 0 && code < size);
                codes[row] = (int) code;
            }
            return new DictionaryColumn(dictionary, codes);
        }

        private Column dictionary(BinaryInput input, int size) {
            Column values = entries.read(input, size);
            if (!nullable) {
                return values;
            }
            boolean[] nulls = new boolean[size];
            Arrays.fill(nulls, 0, Math.min(1, size), true);
            return new NullableColumn(values, nulls);
        }

        private static void check(boolean sound) {
            if (!sound) {
                throw new ExecutionException("The Native stream is damaged in a LowCardinality column");
            }
        }
    }
}
