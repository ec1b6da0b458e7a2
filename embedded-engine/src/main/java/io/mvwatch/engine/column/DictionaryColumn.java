package io.mvwatch.engine.column;

import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Rows as positions in a short column, whose entries may repeat or go unused. */
public final class DictionaryColumn implements Column {
    private final Column dictionary;
    private final int[] codes;

    public DictionaryColumn(Column dictionary, int[] codes) {
        this.dictionary = dictionary.flat();
        this.codes = codes;
    }

    public Column dictionary() {
        return dictionary;
    }

    public int[] codes() {
        return codes;
    }

    @Override
    public int size() {
        return codes.length;
    }

    @Override
    public Column flat() {
        return dictionary.take(codes);
    }

    @Override
    public Column take(int[] rows) {
        return new DictionaryColumn(dictionary, Rows.take(codes, rows));
    }

    @Override
    public Column slice(int from, int to) {
        return new DictionaryColumn(dictionary, Arrays.copyOfRange(codes, from, to));
    }

    @Override
    public long hash(int row) {
        return dictionary.hash(codes[row]);
    }

    @Override
    public boolean same(int row, Column other, int otherRow) {
        return dictionary.same(codes[row], other, otherRow);
    }

    @Override
    public @Nullable Object value(int row) {
        return dictionary.value(codes[row]);
    }

    @Override
    public long byteSize() {
        return dictionary.byteSize() + (long) Integer.BYTES * codes.length;
    }

    @Override
    public boolean isNull(int row) {
        return dictionary.isNull(codes[row]);
    }

    @Override
    public long getLong(int row) {
        return dictionary.getLong(codes[row]);
    }

    @Override
    public double getDouble(int row) {
        return dictionary.getDouble(codes[row]);
    }

    @Override
    public BigInteger getWide(int row) {
        return dictionary.getWide(codes[row]);
    }

    @Override
    public Bytes getBytes(int row) {
        return dictionary.getBytes(codes[row]);
    }
}
