package io.mvwatch.alerting.notify;

/** A message did not arrive. The text is safe to log: it holds no address or credential. */
final class DeliveryException extends Exception {
    private static final long serialVersionUID = 1L;

    private final boolean messageRefused;

    DeliveryException(String message, boolean messageRefused) {
        super(message);
        this.messageRefused = messageRefused;
    }

    /** Whether the receiver works but will not take this message. */
    boolean messageRefused() {
        return messageRefused;
    }
}
