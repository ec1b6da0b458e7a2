package io.mvwatch.engine.format;

import io.mvwatch.engine.binary.BinaryInput;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.BlockStream;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.LimitException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.TypeResolver;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Decodes ClickHouse's Native format as its HTTP interface sends it. The format has no end mark, so a stream that is cut
 * exactly between two blocks is noticed only if {@code stream} fails; any other damage raises an engine error.
 * ClickHouse leaves the time zone out of the type of a DateTime column.
 */
public final class NativeReader implements BlockStream {
    private static final int MOST_COLUMNS = 100_000;
    private static final int LONGEST_NAME = 1 << 20;
    private static final Pattern SERVER_ERROR = Pattern.compile("Code: \\d+\\. DB::[^\\r\\n]{0,1000}");

    private record Heading(Bytes name, Bytes typeName, Field field, NativeColumn decoder) {}

    private final InputStream stream;
    private final BinaryInput input;
    private final List<Heading> headings = new ArrayList<>();
    private @Nullable EngineException failure;

    public NativeReader(InputStream stream) {
        this.stream = stream;
        this.input = new BinaryInput(stream);
    }

    @Override
    public @Nullable Block next() {
        if (failure != null) {
            throw failure;
        }
        try {
            return input.atEnd() ? null : block();
        } catch (EngineException cause) {
            failure = explain(cause);
            throw failure;
        }
    }

    @Override
    public void close() {
        try {
            stream.close();
        } catch (IOException cause) {
            throw new ExecutionException("The Native stream cannot be closed: " + cause.getMessage(), cause);
        }
    }

    /** A server that fails after its first block appends the error as text. */
    private EngineException explain(EngineException cause) {
        Matcher error = SERVER_ERROR.matcher(input.recent().toString());
        return error.find()
                ? new ExecutionException("ClickHouse broke off its answer: " + error.group(), cause)
                : cause;
    }

    private Block block() {
        long count = input.readVariable();
        int rows = Rows.checkedLength(input.readVariable());
        if (count < 0 || count > MOST_COLUMNS) {
            throw new LimitException("A Native block would pass the limit of " + MOST_COLUMNS + " columns");
        }
        if (count == 0 || (!headings.isEmpty() && count != headings.size())) {
            throw damaged();
        }
        List<Column> columns = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            Heading heading = heading(index);
            if (rows > 0) {
                heading.decoder().readPrefix(input);
            }
            columns.add(heading.decoder().read(input, rows));
        }
        return new Block(headings.stream().map(Heading::field).toList(), columns, rows);
    }

    private Heading heading(int index) {
        Bytes name = name();
        Bytes typeName = name();
        if (index == headings.size()) {
            DataType type = TypeResolver.parse(typeName.toString());
            headings.add(new Heading(name, typeName, new Field(name.toString(), type), NativeColumn.of(type)));
        }
        Heading heading = headings.get(index);
        if (!heading.name().equals(name) || !heading.typeName().equals(typeName)) {
            throw damaged();
        }
        return heading;
    }

    private Bytes name() {
        long length = input.readVariable();
        if (length > LONGEST_NAME) {
            throw new LimitException("A name in a Native block would pass the limit of " + LONGEST_NAME + " bytes");
        }
        return input.readBytes(length);
    }

    private static ExecutionException damaged() {
        return new ExecutionException(
                "The Native stream is damaged: a block has no columns, or other columns than the first");
    }
}
