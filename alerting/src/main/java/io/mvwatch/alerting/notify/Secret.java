package io.mvwatch.alerting.notify;

/** A password, token or address that must not be printed. */
public record Secret(String reveal) {
    @Override
    public String toString() {
        return "[hidden]";
    }
}
