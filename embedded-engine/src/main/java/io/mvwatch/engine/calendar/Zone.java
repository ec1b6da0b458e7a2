package io.mvwatch.engine.calendar;

import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A time zone with its offsets in a table, so that no row needs an object. Times are in seconds. */
public final class Zone {
    private static final Map<ZoneId, Zone> CACHE = new ConcurrentHashMap<>();
    private static final long TABLE_END = (Days.LAST_DATE32 + 1) * Days.SECONDS;

    private final ZoneRules rules;
    private final long[] transitions;
    private final int[] offsets;

    private Zone(ZoneId id) {
        rules = id.getRules();
        List<ZoneOffsetTransition> found = new ArrayList<>();
        Instant beginning = Instant.ofEpochSecond(Days.FIRST_SECOND);
        ZoneOffsetTransition next = rules.nextTransition(beginning);
        while (next != null && next.toEpochSecond() < TABLE_END) {
            found.add(next);
            next = rules.nextTransition(next.getInstant());
        }
        transitions =
                found.stream().mapToLong(ZoneOffsetTransition::toEpochSecond).toArray();
        offsets = Stream.concat(
                        Stream.of(rules.getOffset(beginning)), found.stream().map(ZoneOffsetTransition::getOffsetAfter))
                .mapToInt(ZoneOffset::getTotalSeconds)
                .toArray();
    }

    public static Zone of(ZoneId id) {
        return CACHE.computeIfAbsent(id, Zone::new);
    }

    /** The zone that a type names, or else the session's. */
    public static Zone of(DataType type, ZoneId session) {
        return of(Types.zoneOf(type, session));
    }

    /** Whether every offset since 1970 is a multiple of this many seconds. */
    public boolean isAlignedTo(int seconds) {
        for (int index = 0; index < offsets.length; index++) {
            if (offsets[index] % seconds != 0 && (index == transitions.length || transitions[index] > 0)) {
                return false;
            }
        }
        return true;
    }

    public int offsetAt(long instant) {
        if (transitions.length == 0) {
            return offsets[0];
        }
        if (instant >= TABLE_END) {
            return rules.getOffset(Instant.ofEpochSecond(Math.min(instant, Days.LAST_SECOND)))
                    .getTotalSeconds();
        }
        int found = Arrays.binarySearch(transitions, instant);
        return offsets[found < 0 ? -found - 1 : found + 1];
    }

    /** What the zone's clocks show at an instant, in seconds since they showed the start of 1970. */
    public long toLocal(long instant) {
        return instant + offsetAt(instant);
    }

    /** A time that the clocks showed twice is the earlier one; one that they skipped takes the new offset. */
    public long toInstant(long local) {
        int before = offsetAt(local - Days.SECONDS);
        int after = offsetAt(local + Days.SECONDS);
        return local - (before == after || offsetAt(local - before) == before ? before : after);
    }

    public long dayOf(long instant) {
        return Math.floorDiv(toLocal(instant), Days.SECONDS);
    }

    public int secondOfDay(long instant) {
        return (int) Math.floorMod(toLocal(instant), Days.SECONDS);
    }

    /** The first instant of a day, also where the clocks skip midnight. */
    public long startOfDay(long day) {
        long midnight = day * Days.SECONDS;
        long instant = toInstant(midnight);
        return midnight - offsetAt(instant);
    }
}
