package io.mvwatch.engine.function;

import java.time.Instant;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.Set;

/** What a function may ask of the session. {@code now} is fixed for one statement. */
public record Environment(ZoneId zone, Instant now, String database, Set<Flag> flags) {
    public Environment(ZoneId zone, Instant now, String database) {
        this(zone, now, database, Set.of());
    }

    public boolean isOn(Flag flag) {
        return flags.contains(flag);
    }

    public Environment with(Flag flag, boolean on) {
        Set<Flag> changed = new HashSet<>(flags);
        changed.remove(flag);
        if (on) {
            changed.add(flag);
        }
        return new Environment(zone, now, database, Set.copyOf(changed));
    }

    public Environment in(String otherDatabase) {
        return new Environment(zone, now, otherDatabase, flags);
    }
}
