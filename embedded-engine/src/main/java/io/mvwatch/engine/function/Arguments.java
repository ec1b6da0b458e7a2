package io.mvwatch.engine.function;

import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.DoubleColumn;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.StringColumn;
import io.mvwatch.engine.column.TupleColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns that a kernel works on. A lazy function's are computed only when asked for. */
public final class Arguments {
    /** Computes arguments on demand. */
    public interface Source {
        /** An argument for the given rows, or for all rows if there are none given. */
        Column evaluate(int index, int @Nullable [] rows);

        /** A lambda's result for each row of its parameters. */
        default Column applyLambda(int index, List<Column> parameters, int[] ownerRows) {
            throw new IllegalStateException("Argument " + index + " is not a lambda");
        }
    }

    private final Source source;
    private final int rows;
    private final @Nullable Column[] encoded;
    private final @Nullable Column[] flat;

    public Arguments(Source source, int count, int rows) {
        this.source = source;
        this.rows = rows;
        this.encoded = new Column[count];
        this.flat = new Column[count];
    }

    public Arguments(List<Column> columns, int rows) {
        this(
                (index, some) ->
                        some == null ? columns.get(index) : columns.get(index).take(some),
                columns.size(),
                rows);
    }

    public int rows() {
        return rows;
    }

    public int count() {
        return encoded.length;
    }

    /** An argument as it came, which may be a constant or a dictionary column. */
    public Column encoded(int index) {
        Column column = encoded[index];
        if (column == null) {
            column = source.evaluate(index, null);
            encoded[index] = column;
        }
        return column;
    }

    /** An argument, flat. */
    public Column column(int index) {
        Column column = flat[index];
        if (column == null) {
            column = encoded(index).flat();
            flat[index] = column;
        }
        return column;
    }

    /** An argument for some rows only, flat; for a lazy function no other row is computed. */
    public Column column(int index, int[] someRows) {
        Column column = encoded[index];
        return (column == null ? source.evaluate(index, someRows) : column.take(someRows)).flat();
    }

    public long[] longs(int index) {
        return ((LongColumn) column(index)).values();
    }

    /** A float argument; {@link Numbers#doubles} reads any number. */
    public double[] doubles(int index) {
        return ((DoubleColumn) column(index)).values();
    }

    public StringColumn strings(int index) {
        return (StringColumn) column(index);
    }

    /** An array or a map argument. */
    public ArrayColumn arrays(int index) {
        return (ArrayColumn) column(index);
    }

    public TupleColumn tuples(int index) {
        return (TupleColumn) column(index);
    }

    /**
     * Runs a lambda once for each row of its parameters, and gives a flat column.
     *
     * @param ownerRows for each of those rows, the row of this block whose columns the lambda sees
     */
    public Column applyLambda(int index, List<Column> parameters, int[] ownerRows) {
        return source.applyLambda(index, parameters, ownerRows).flat();
    }
}
