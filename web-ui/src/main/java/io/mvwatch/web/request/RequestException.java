package io.mvwatch.web.request;

/** A request that cannot be served, with a sentence for its sender. */
public final class RequestException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;

    public RequestException(int status, String sentence) {
        super(sentence, null, false, false);
        this.status = status;
    }

    public static RequestException bad(String sentence) {
        return new RequestException(400, sentence);
    }

    public static RequestException notFound(String sentence) {
        return new RequestException(404, sentence);
    }

    public int status() {
        return status;
    }
}
