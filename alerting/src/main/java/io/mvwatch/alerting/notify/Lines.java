package io.mvwatch.alerting.notify;

/** Keeps a name that holds line breaks from passing for a further line of a log, a header or a message. */
public final class Lines {
    private Lines() {}

    public static String single(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]+", " ");
    }
}
