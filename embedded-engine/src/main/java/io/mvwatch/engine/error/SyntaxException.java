package io.mvwatch.engine.error;

/** Text that is not SQL, with the place where it stops being so. */
public final class SyntaxException extends EngineException {
    private static final long serialVersionUID = 1L;

    private final int line;
    private final int column;
    private final String text;

    /** Lines and columns count from 1; {@code text} is empty at the end of the input. */
    public SyntaxException(String problem, int line, int column, String text) {
        super(
                "Syntax error at line " + line + ", column " + column
                        + (text.isEmpty() ? "" : ", near \"" + text + "\"") + ": " + problem,
                null);
        this.line = line;
        this.column = column;
        this.text = text;
    }

    public int line() {
        return line;
    }

    public int column() {
        return column;
    }

    public String text() {
        return text;
    }
}
