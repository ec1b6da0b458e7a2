package io.mvwatch.engine.function.web;

import com.google.common.primitives.Longs;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.text.UuidText;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.FixedStringType;
import io.mvwatch.engine.type.Types;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import java.util.function.LongUnaryOperator;

/** Making UUIDs, and reading them. */
public final class UuidFunctions {
    private static final FixedStringType SIXTEEN_BYTES = new FixedStringType(16);
    private static final int VERSION_BYTE = 6;
    private static final int TIME_SHIFT = 16;

    private UuidFunctions() {}

    public static void declare(Family family) {
        family.add("generateUUIDv4", call -> generate(call, LongUnaryOperator.identity()))
                .with(Trait.NON_DETERMINISTIC, Trait.SEES_NULLS);
        family.add(
                        "generateUUIDv7",
                        call -> generate(
                                call,
                                random -> (call.environment().now().toEpochMilli() << TIME_SHIFT)
                                        | 0x7000
                                        | (random & 0xFFF)))
                .with(Trait.NON_DETERMINISTIC, Trait.SEES_NULLS);
        family.add("UUIDv7ToDateTime", call -> {
            call.requireCount(1, 2);
            call.require(0, Types.UUID::equals);
            return Kernels.stringToLong(
                    new DateTime64Type(
                            3,
                            call.count() == 2
                                    ? Types.zone(call.constantString(1)).getId()
                                    : null),
                    uuid -> uuid.at(VERSION_BYTE) >> 4 == 7 ? Longs.fromByteArray(uuid.toArray()) >>> TIME_SHIFT : 0);
        });
        family.add("UUIDToNum", call -> {
            requireOnly(call, Types.UUID);
            return Kernels.reinterpret(SIXTEEN_BYTES);
        });
        family.add("UUIDNumToString", call -> {
            requireOnly(call, SIXTEEN_BYTES);
            return Kernels.stringToString(Types.STRING, (uuid, output) -> output.write(UuidText.format(uuid)));
        });
        family.add("UUIDStringToNum", call -> {
            requireOnly(call, Types.STRING);
            return Kernels.stringToString(SIXTEEN_BYTES, (text, output) -> {
                Bytes uuid = UuidText.parse(text.toString());
                if (uuid == null || !text.toString().contains("-")) {
                    throw new UnsupportedException("UUIDStringToNum of a text that is no UUID");
                }
                output.write(uuid);
            });
        });
    }

    private static void requireOnly(Call call, DataType type) {
        if (!call.types().equals(List.of(type))) {
            throw call.unsupported();
        }
    }

    private static Bound generate(Call call, LongUnaryOperator firstHalf) {
        call.requireCount(0, 1);
        return Kernels.perRow(Types.UUID, (arguments, row, output) -> {
            UUID random = UUID.randomUUID();
            output.appendBytes(Bytes.of(ByteBuffer.allocate(SIXTEEN_BYTES.length())
                    .putLong(firstHalf.applyAsLong(random.getMostSignificantBits()))
                    .putLong(random.getLeastSignificantBits())
                    .array()));
        });
    }
}
