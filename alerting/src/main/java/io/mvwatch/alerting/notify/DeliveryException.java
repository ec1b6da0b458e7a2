package io.mvwatch.alerting.notify;

import java.time.Duration;

/** A message did not arrive. The text is safe to log: it holds no address or credential. */
final class DeliveryException extends Exception {
    private static final long serialVersionUID = 1L;

    private final boolean messageRefused;

    private final Duration retryAfter;

    DeliveryException(String message, boolean messageRefused) {
        this(message, messageRefused, Duration.ZERO);
    }

    DeliveryException(String message, boolean messageRefused, Duration retryAfter) {
        super(message);
        this.retryAfter = retryAfter;
        this.messageRefused = messageRefused;
    }

    /** Whether the receiver works but will not take this message. */
    boolean messageRefused() {
        return messageRefused;
    }

    /** How long the receiver has asked to be left alone. */
    Duration retryAfter() {
        return retryAfter;
    }
}
