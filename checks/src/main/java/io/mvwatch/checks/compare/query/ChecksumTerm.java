package io.mvwatch.checks.compare.query;

import static io.mvwatch.checks.sql.SqlTemplate.all;
import static io.mvwatch.checks.sql.SqlTemplate.expression;

import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.checks.compare.plan.Measure;
import io.mvwatch.checks.compare.plan.ViewInput;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.Types;
import java.util.List;
import java.util.Optional;

/**
 * A count or a sum as the terms that it adds up, in a type that a checksum can multiply.
 *
 * @param type that of the terms
 */
record ChecksumTerm(Measure measure, DataType type) {
    /** Empty for NULLs, narrow or very wide numbers and other aggregates, which need a comparison key by key. */
    static Optional<ChecksumTerm> of(Measure measure) {
        DataType type = measure.column().type() instanceof AggregateFunctionType state
                ? (AggregateName.base(state.function()).equals("count")
                        ? Types.UINT64
                        : state.arguments().get(0))
                : measure.column().type();
        boolean fits = type.isNativeInteger()
                || type.equals(Types.FLOAT64)
                || (type instanceof DecimalType decimal && decimal.bits() <= 128);
        return Optional.of(new ChecksumTerm(measure, type))
                .filter(unused -> fits
                        && !type.isNullable()
                        && measure.isAdditive()
                        && measure.judged() == Measure.Judged.ALWAYS
                        && measure.limit().isEmpty());
    }

    boolean isFloat() {
        return type.isFloat();
    }

    Expression ofTargetRow() {
        return ofValue(measure.column().actual());
    }

    Expression ofOutputRow(int input) {
        return ofValue(measure.column().expected().get(input));
    }

    /** The share of one source row, if the view writes a bare count or sum of it in a type that loses nothing. */
    Optional<Expression> ofSourceRow(ViewInput input) {
        String name = measure.column().name();
        DataType written = input.types().get(name);
        return input.analysis()
                .output(name)
                .filter(output ->
                        written != null && isLossless(written) && output.value().isPerSourceRow())
                .flatMap(output -> output.soleAggregate().filter(output.value().expression()::equals))
                .filter(call -> AggregateName.finished(call.name()).matches("(count|sum)(If)?"))
                .map(ChecksumTerm::share)
                .map(this::number);
    }

    private boolean isLossless(DataType written) {
        return written.plain().equals(measure.column().type())
                || (!written.isNullable()
                        && (written.isNativeInteger()
                                || (written instanceof DecimalType from
                                        && type instanceof DecimalType to
                                        && from.scale() <= to.scale())));
    }

    private static Expression share(Call aggregate) {
        List<Expression> arguments = aggregate.arguments();
        int values = arguments.size() - (AggregateName.isConditional(aggregate.name()) ? 1 : 0);
        Expression value = AggregateName.base(aggregate.name()).equals("sum")
                ? expression("ifNull(_1, 0)", arguments.get(0))
                : all(arguments.subList(0, values).stream()
                        .filter(argument -> !(argument instanceof Expression.Asterisk))
                        .map(argument -> expression("isNotNull(_1)", argument))
                        .toList());
        return values == arguments.size() ? value : expression("if(_1, _2, 0)", arguments.get(values), value);
    }

    private Expression ofValue(Expression value) {
        return number(measure.isState() ? expression("finalizeAggregation(_1)", value) : value);
    }

    /** Integers and the digits of decimals wrap around at 64 bits, on both sides alike. */
    private Expression number(Expression value) {
        return type instanceof DecimalType decimal
                ? expression("reinterpretAsUInt64(toDecimal128(_1, _2))", value, decimal.scale())
                : expression(isFloat() ? "toFloat64(_1)" : "toUInt64(_1)", value);
    }
}
