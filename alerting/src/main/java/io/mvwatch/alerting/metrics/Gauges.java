package io.mvwatch.alerting.metrics;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gauges whose series come and go: those not set since the last sweep are removed. */
final class Gauges {
    private record Key(Metric metric, Tags tags) {}

    private static final class Series {
        private final Gauge gauge;
        private double value;
        private boolean current;

        Series(Key key, MeterRegistry registry) {
            gauge = Gauge.builder(key.metric().exportedName(), () -> value)
                    .description(key.metric().help())
                    .tags(key.tags())
                    .register(registry);
        }
    }

    private final MeterRegistry registry;
    private final Map<Key, Series> series = new HashMap<>();

    Gauges(MeterRegistry registry) {
        this.registry = registry;
    }

    /** Values given for the same series between two sweeps add up. */
    void add(Metric metric, Tags tags, double value) {
        Series one = series.computeIfAbsent(new Key(metric, tags), key -> new Series(key, registry));
        one.value = one.current ? one.value + value : value;
        one.current = true;
    }

    void add(Metric metric, Tags tags, boolean value) {
        add(metric, tags, value ? 1 : 0);
    }

    void addAge(Metric metric, Tags tags, @Nullable Instant time, Instant now) {
        if (time != null) {
            add(metric, tags, (double) Math.max(0, Duration.between(time, now).toSeconds()));
        }
    }

    void sweep() {
        for (Iterator<Series> all = series.values().iterator(); all.hasNext(); ) {
            Series one = all.next();
            if (!one.current) {
                registry.remove(one.gauge);
                all.remove();
            }
            one.current = false;
        }
    }
}
