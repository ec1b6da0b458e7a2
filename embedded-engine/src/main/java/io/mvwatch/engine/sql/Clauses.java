package io.mvwatch.engine.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Joins the clauses of a statement with spaces, leaving out those that are absent. */
final class Clauses {
    private final List<String> parts = new ArrayList<>();

    Clauses add(String sql) {
        parts.add(sql);
        return this;
    }

    Clauses addIf(boolean present, String sql) {
        return present ? add(sql) : this;
    }

    Clauses add(String keyword, @Nullable Expression expression) {
        return add(keyword, expression, ExpressionPrinter::print);
    }

    <T> Clauses add(String keyword, @Nullable T content, Function<T, String> printer) {
        return content == null ? this : addIf(!keyword.isEmpty(), keyword).add(printer.apply(content));
    }

    <T> Clauses addAll(String keyword, List<T> elements, Function<T, String> printer) {
        return elements.isEmpty() ? this : add(keyword).add(ExpressionPrinter.join(elements, printer));
    }

    Clauses addAssignments(String keyword, List<Setting> settings) {
        return addAll(
                keyword,
                settings,
                each -> Quoting.identifier(each.name()) + " = " + ExpressionPrinter.operand(each.value()));
    }

    @Override
    public String toString() {
        return String.join(" ", parts);
    }
}
