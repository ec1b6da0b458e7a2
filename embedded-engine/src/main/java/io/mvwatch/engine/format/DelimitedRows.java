package io.mvwatch.engine.format;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.text.TextForm;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a CSV or TSV text. */
final class DelimitedRows {
    private static final CsvFactory CSV = CsvFactory.builder()
            .enable(CsvParser.Feature.TRIM_SPACES)
            .enable(CsvParser.Feature.EMPTY_UNQUOTED_STRING_AS_NULL)
            .build();
    private static final CsvFactory TSV = new CsvFactory();

    private final Dialect dialect;
    private final boolean skipsBlankRows;
    private final CsvParser parser;
    private final BitSet quoted = new BitSet();
    private @Nullable List<String> waiting;
    private int line = 1;

    DelimitedRows(byte[] data, Dialect dialect, boolean skipsBlankRows) {
        this.dialect = dialect;
        this.skipsBlankRows = skipsBlankRows;
        try {
            parser = (dialect.form == TextForm.CSV ? CSV : TSV).createParser(data);
        } catch (IOException unreadable) {
            throw new ExecutionException("The text cannot be read: " + unreadable.getMessage(), unreadable);
        }
        CsvSchema schema = CsvSchema.emptySchema().withColumnSeparator(dialect.separator);
        parser.setSchema(dialect.form == TextForm.CSV ? schema : schema.withoutQuoteChar());
    }

    Dialect dialect() {
        return dialect;
    }

    /** The line on which the latest row begins. */
    int line() {
        return line;
    }

    /** Whether a cell of the latest row is an empty string on purpose, and not just left empty. */
    boolean isWritten(int cell) {
        return quoted.get(cell);
    }

    /** The next row, without passing it; it has no cells at the end of the text. */
    List<String> peek() {
        if (waiting == null) {
            List<String> row = parse();
            while (skipsBlankRows
                    && !row.isEmpty()
                    && row.stream().allMatch(String::isBlank)
                    && (dialect.form != TextForm.CSV || row.size() > 1 || quoted.isEmpty())) {
                row = parse();
            }
            waiting = row;
        }
        return waiting;
    }

    List<String> take() {
        List<String> row = peek();
        waiting = null;
        return row;
    }

    private List<String> parse() {
        List<String> cells = new ArrayList<>();
        quoted.clear();
        try {
            if (parser.nextToken() != null) {
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    line = cells.isEmpty() ? parser.currentTokenLocation().getLineNr() : line;
                    quoted.set(cells.size(), parser.currentToken() != JsonToken.VALUE_NULL);
                    cells.add(quoted.get(cells.size()) ? parser.getText() : "");
                }
            }
            return cells;
        } catch (JsonProcessingException malformed) {
            throw new ExecutionException(malformed.getOriginalMessage(), malformed)
                    .at("line " + parser.currentTokenLocation().getLineNr() + ", column " + (cells.size() + 1));
        } catch (IOException undecodable) {
            throw new ExecutionException(
                    "The text is not UTF-8; save it as such. " + undecodable.getMessage(), undecodable);
        }
    }
}
