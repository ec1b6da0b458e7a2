package io.mvwatch.engine.format;

import io.mvwatch.engine.text.TextForm;

/** How cells are separated and protected: by quotes as in CSV, or by backslashes as in ClickHouse's TSV. */
enum Dialect {
    COMMAS(',', TextForm.CSV),
    SEMICOLONS(';', TextForm.CSV),
    BARS('|', TextForm.CSV),
    QUOTED_TABS('\t', TextForm.CSV),
    CLICKHOUSE_TABS('\t', TextForm.ESCAPED);

    final char separator;
    final TextForm form;

    Dialect(char separator, TextForm form) {
        this.separator = separator;
        this.form = form;
    }
}
