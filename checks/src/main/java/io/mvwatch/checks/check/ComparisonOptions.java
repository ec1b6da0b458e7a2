package io.mvwatch.checks.check;

import io.mvwatch.checks.compare.recheck.MethodChoice;
import java.time.Duration;
import java.util.concurrent.CancellationException;

/**
 * How thoroughly the rows of a Kafka or refreshable view are compared.
 *
 * @param budget the most source rows to read, unless {@code full}
 * @param settleTime how long a difference must last
 * @param tolerance the relative error allowed to floats
 */
public record ComparisonOptions(boolean full, MethodChoice method, long budget, Duration settleTime, double tolerance) {
    /** Waits for the second look. */
    public void settle() {
        try {
            Thread.sleep(settleTime.toMillis());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the audit was cancelled");
        }
    }
}
