package io.mvwatch.engine.text;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.StringColumnBuilder;
import io.mvwatch.engine.type.DataType;
import java.time.ZoneId;

/** Writes the rows of one column as text, byte for byte as ClickHouse does. */
@FunctionalInterface
public interface ValueWriter {
    /** Adds one row's text to the output's open row. */
    void write(int row, StringColumnBuilder output);

    static ValueWriter of(DataType type, Column column, TextForm form, ZoneId session) {
        return new ValueWriters(session).of(type.plain(), column.flat(), form);
    }

    default Bytes bytes(int row) {
        StringColumnBuilder output = new StringColumnBuilder();
        write(row, output);
        output.endRow();
        return output.build().getBytes(0);
    }

    default String text(int row) {
        return bytes(row).toString();
    }
}
