package io.mvwatch.engine.type;

/** The types that have no parameters and belong to no family. */
public enum PlainType implements DataType {
    STRING("String", Layout.BYTES),
    DATE("Date", Layout.LONG),
    DATE32("Date32", Layout.LONG),
    UUID("UUID", Layout.BYTES),
    IPV4("IPv4", Layout.LONG),
    IPV6("IPv6", Layout.BYTES),
    NOTHING("Nothing", Layout.LONG);

    private final String printed;
    private final Layout layout;

    PlainType(String printed, Layout layout) {
        this.printed = printed;
        this.layout = layout;
    }

    @Override
    public Layout layout() {
        return layout;
    }

    @Override
    public String toString() {
        return printed;
    }
}
