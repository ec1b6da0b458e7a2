package io.mvwatch.checks.check.kafka;

import com.google.common.base.Throwables;
import io.mvwatch.checks.catalog.Secrets;
import io.mvwatch.checks.clickhouse.QueryFailure;
import java.util.Objects;

/** A configured broker refused or did not answer. The message is one line. */
final class BrokerFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    BrokerFailure(BrokerAccess access, Throwable cause) {
        super(
                "Kafka at " + access + " cannot be read: "
                        + Secrets.mask(QueryFailure.gist(
                                String.valueOf(Throwables.getRootCause(cause).getMessage()))),
                cause);
    }

    @Override
    public String getMessage() {
        return Objects.requireNonNull(super.getMessage());
    }
}
