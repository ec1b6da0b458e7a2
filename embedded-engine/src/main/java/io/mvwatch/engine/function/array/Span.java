package io.mvwatch.engine.function.array;

/** The part of an array or a string that an offset and a length select, from and to counted from zero. */
public record Span(int from, int to) {
    private static final long FAR = 1L << 40;

    /** The offset counts from one, or back from the end; a negative length leaves that many off the end. */
    public static Span of(int size, long givenOffset, long givenLength) {
        long offset = Math.max(-FAR, Math.min(FAR, givenOffset));
        long length = Math.max(-2 * FAR, Math.min(2 * FAR, givenLength));
        long start = offset > 0 ? offset - 1 : size + offset;
        long end = length < 0 ? size + length : start + length;
        long from = Math.max(0, Math.min(size, start));
        return new Span((int) from, (int) Math.max(from, Math.min(size, end)));
    }
}
