package io.mvwatch.engine.function;

import java.time.Instant;
import java.time.ZoneId;

/** What a function may ask of the session. {@code now} is fixed for one statement. */
public record Environment(ZoneId zone, Instant now, String database) {}
