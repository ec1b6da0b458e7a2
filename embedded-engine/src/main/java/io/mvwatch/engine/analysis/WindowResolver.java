package io.mvwatch.engine.analysis;

import io.mvwatch.engine.aggregate.AggregateFunction;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Window;
import io.mvwatch.engine.term.Operation;
import io.mvwatch.engine.term.SortKey;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.term.WindowDefinition;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.Supertypes;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Resolves {@code function OVER window}. */
record WindowResolver(Resolver resolver, Locals locals) {
    private static final Set<String> RANKS = Set.of("row_number", "rank", "dense_rank", "denserank", "ntile");
    private static final Set<String> SHARES = Set.of("percent_rank", "percentrank", "cume_dist");
    private static final Set<String> NEIGHBOURS = Set.of("lag", "lead", "laginframe", "leadinframe", "nth_value");

    static boolean isWindowFunction(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return RANKS.contains(lower) || SHARES.contains(lower) || NEIGHBOURS.contains(lower);
    }

    Term resolve(Expression.WindowCall call) {
        CallResolver calls = new CallResolver(resolver, locals);
        String name = call.function().name().toLowerCase(Locale.ROOT).replace("_", "");
        List<Term> arguments = new ArrayList<>(calls.arguments(call.function()));
        Window written = inherit(call.window(), new HashSet<>());
        AggregateFunction aggregate = null;
        DataType type;
        if (isWindowFunction(call.function().name())) {
            type = bind(name, arguments, written);
        } else {
            aggregate = calls.aggregate(call.function(), arguments);
            type = aggregate.resultType();
        }
        WindowDefinition window = define(written);
        List<Term> all =
                Stream.concat(arguments.stream(), window.terms().stream()).toList();
        return resolver.terms()
                .intern(
                        List.of(calls.signature(call.function()), window),
                        new Operation.Over(name, aggregate, arguments, window),
                        all,
                        type);
    }

    /** Checks a ranking or navigation function, completes its arguments and gives its type. */
    private DataType bind(String name, List<Term> arguments, Window window) {
        if (window.frame() != null
                && Set.of("lag", "lead", "ntile", "percentrank", "cumedist").contains(name)) {
            throw new UnsupportedException("a frame on the window function " + name);
        }
        if (name.equals("ntile")
                && (arguments.size() != 1
                        || !arguments.get(0).type().isNativeInteger()
                        || resolver.constant(arguments.get(0), "ntile").getLong(0) <= 0)) {
            throw new ExecutionException("The function ntile needs a positive number of buckets");
        }
        if (!name.startsWith("l") && !name.equals("nthvalue")) {
            return name.equals("percentrank") || name.equals("cumedist") ? Types.FLOAT64 : Types.UINT64;
        }
        boolean isNth = name.equals("nthvalue");
        if ((isNth ? arguments.size() != 2 : arguments.isEmpty() || arguments.size() > 3)
                || (arguments.size() > 1 && !arguments.get(1).type().plain().isNativeInteger())) {
            throw new ExecutionException("The window function " + name + " has the wrong arguments");
        }
        DataType type = arguments.get(0).type().plain();
        if (arguments.size() == 1) {
            arguments.add(resolver.terms().literal(Literal.of(1)));
        }
        if (arguments.size() == 2) {
            arguments.add(resolver.terms().defaultOf(type));
        }
        if (!Supertypes.of(List.of(type, arguments.get(2).type().plain())).equals(type)) {
            throw new ExecutionException("The default value of " + name + " does not fit " + type);
        }
        arguments.set(2, resolver.terms().cast(arguments.get(2), type));
        return type;
    }

    private Window inherit(Window window, Set<String> seen) {
        if (window.base() == null) {
            return window;
        }
        if (!seen.add(window.base())) {
            throw new ExecutionException("The window " + window.base() + " is defined by itself");
        }
        Window base = inherit(resolver.scope().window(window.base()), seen);
        if (!window.partitionBy().isEmpty()
                || (!window.orderBy().isEmpty() && !base.orderBy().isEmpty())) {
            throw new ExecutionException("A window cannot change the keys of the window " + window.base());
        }
        return new Window(
                null,
                base.partitionBy(),
                window.orderBy().isEmpty() ? base.orderBy() : window.orderBy(),
                window.frame() == null ? base.frame() : window.frame());
    }

    private WindowDefinition define(Window window) {
        List<Term> partitionBy = window.partitionBy().stream()
                .map(key -> resolver.resolve(key, locals))
                .toList();
        List<SortKey> orderBy = window.orderBy().stream()
                .map(item -> SelectPlanner.sortKey(item, resolver.resolve(item.expression(), locals)))
                .toList();
        Window.Frame frame = window.frame();
        if (frame == null) {
            return new WindowDefinition(partitionBy, orderBy, false, WindowDefinition.UNBOUNDED_PRECEDING, 0);
        }
        if (frame.unit() == Window.Unit.GROUPS) {
            throw new UnsupportedException("GROUPS frames");
        }
        long start = distance(frame.start());
        long end = distance(frame.end());
        if (start > end
                || start == WindowDefinition.UNBOUNDED_FOLLOWING
                || end == WindowDefinition.UNBOUNDED_PRECEDING) {
            throw new ExecutionException("A window's frame starts after its end");
        }
        if (frame.unit() == Window.Unit.RANGE
                && (frame.start().offset() != null || frame.end().offset() != null)) {
            requireNumericOrder(orderBy);
        }
        return new WindowDefinition(partitionBy, orderBy, frame.unit() == Window.Unit.ROWS, start, end);
    }

    private static void requireNumericOrder(List<SortKey> orderBy) {
        if (orderBy.size() != 1) {
            throw new ExecutionException("A RANGE frame with an offset needs exactly one ORDER BY key");
        }
        DataType type = orderBy.get(0).term().type().plain();
        if (!type.isNativeInteger() && !type.isDate() && !(type instanceof DateTimeType)) {
            throw new UnsupportedException("a RANGE frame with an offset over " + type);
        }
    }

    private long distance(Window.Bound bound) {
        Expression offset = bound.offset();
        long size = offset == null ? 0 : resolver.count(offset, "frame offset");
        if (size >= Integer.MAX_VALUE) {
            throw new ExecutionException("A frame offset must be below " + Integer.MAX_VALUE);
        }
        return switch (bound.direction()) {
            case PRECEDING -> offset == null ? WindowDefinition.UNBOUNDED_PRECEDING : -size;
            case CURRENT_ROW -> 0;
            case FOLLOWING -> offset == null ? WindowDefinition.UNBOUNDED_FOLLOWING : size;
        };
    }
}
