package io.mvwatch.engine.aggregate.collect;

import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.binary.BinaryOutput;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.IntegerType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** A set of integers of one type, as a state of groupBitmap holds it: a few in the order of their arrival, and more as a Roaring bitmap. */
public final class Bitmap {
    private static final int MOST_LISTED = 32;

    private final IntegerType type;
    private final Set<Long> listed = new LinkedHashSet<>();

    /** The members as unsigned numbers of 32 or 64 bits; null while they are listed. */
    private @Nullable Roaring64NavigableMap compressed;

    public Bitmap(IntegerType type) {
        this.type = type;
    }

    /** The type of the members of a bitmap type, or null for any other type. */
    public static @Nullable IntegerType memberType(DataType type) {
        return type instanceof AggregateFunctionType state
                        && state.function().equals("groupBitmap")
                        && state.arguments().size() == 1
                        && state.arguments().get(0) instanceof IntegerType member
                        && member.isNativeInteger()
                ? member
                : null;
    }

    /** One row of a column of states. */
    public static Bitmap of(IntegerType type, Column states, int row) {
        Bitmap bitmap = new Bitmap(type);
        if (states.value(row) instanceof Bytes state) {
            bitmap.merge(new BinaryInput(state));
        }
        return bitmap;
    }

    public void add(long member) {
        if (compressed == null && (listed.size() < MOST_LISTED || listed.contains(member))) {
            listed.add(member);
        } else {
            compress().addLong(stored(member));
        }
    }

    public boolean contains(long member) {
        return compressed == null ? listed.contains(member) : compressed.contains(stored(member));
    }

    public long size() {
        return compressed == null ? listed.size() : compressed.getLongCardinality();
    }

    public LongStream members() {
        return compressed == null
                ? listed.stream().mapToLong(member -> member)
                : Arrays.stream(compressed.toArray()).map(type::wrap);
    }

    public void or(Bitmap other) {
        if (other.compressed == null) {
            other.listed.forEach(this::add);
        } else {
            compress().or(other.compressed);
        }
    }

    public void and(Bitmap other) {
        if (compressed == null) {
            listed.removeIf(member -> !other.contains(member));
        } else {
            compressed.and(other.compress());
        }
    }

    /** As {@link #and}, but the result is listed if either side is, as bitmapAnd gives it. */
    public void andInOrderOfList(Bitmap other) {
        if (compressed != null && other.compressed == null) {
            other.listed.stream().filter(this::contains).forEach(listed::add);
            compressed = null;
        } else {
            and(other);
        }
    }

    public void xor(Bitmap other) {
        compress().xor(other.compress());
    }

    public void andNot(Bitmap other) {
        if (compressed == null) {
            listed.removeIf(other::contains);
        } else {
            compressed.andNot(other.compress());
        }
    }

    private Roaring64NavigableMap compress() {
        if (compressed == null) {
            compressed = new Roaring64NavigableMap(false);
            for (long member : listed) {
                compressed.addLong(stored(member));
            }
            listed.clear();
        }
        return compressed;
    }

    private long stored(long member) {
        return type.bits() == Long.SIZE ? member : Integer.toUnsignedLong((int) member);
    }

    /** Adds the members of a serialized state. */
    void merge(BinaryInput input) {
        if (!input.readFlag()) {
            for (int left = input.readCount(); left > 0; left--) {
                add(type.wrap(input.readUnsigned(type.bits() / Byte.SIZE)));
            }
            return;
        }
        Bytes bytes = input.view(input.readVariable());
        DataInputStream stream =
                new DataInputStream(new ByteArrayInputStream(bytes.array(), bytes.from(), bytes.length()));
        try {
            if (type.bits() == Long.SIZE) {
                Roaring64NavigableMap wide = new Roaring64NavigableMap(false);
                wide.deserializePortable(stream);
                compress().or(wide);
            } else {
                RoaringBitmap narrow = new RoaringBitmap();
                narrow.deserialize(stream);
                Roaring64NavigableMap members = compress();
                narrow.stream().forEach(members::addInt);
            }
        } catch (IOException
                | IllegalArgumentException
                | IndexOutOfBoundsException
                | NegativeArraySizeException damaged) {
            throw new ExecutionException("The state of a bitmap is damaged", damaged);
        }
    }

    void write(BinaryOutput output) {
        output.writeFlag(compressed != null);
        if (compressed == null) {
            output.writeVariable(listed.size());
            listed.forEach(member -> output.write(member, type.bits() / Byte.SIZE));
            return;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            if (type.bits() == Long.SIZE) {
                compressed.runOptimize();
                compressed.serializePortable(new DataOutputStream(bytes));
            } else {
                RoaringBitmap narrow = RoaringBitmap.bitmapOf(
                        members().mapToInt(member -> (int) member).toArray());
                narrow.runOptimize();
                narrow.serialize(new DataOutputStream(bytes));
            }
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        output.writeString(Bytes.of(bytes.toByteArray()));
    }

    /** The bitmap as a value of a column of states. */
    public Bytes state() {
        BinaryOutput output = new BinaryOutput();
        write(output);
        return output.drain();
    }

    long byteSize() {
        return compressed == null ? (long) Long.SIZE * listed.size() : compressed.getLongSizeInBytes();
    }
}
