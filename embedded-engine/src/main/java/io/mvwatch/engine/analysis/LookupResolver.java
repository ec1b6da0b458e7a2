package io.mvwatch.engine.analysis;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ColumnBuilder;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Arguments;
import io.mvwatch.engine.plan.Output;
import io.mvwatch.engine.source.KeyedTable;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.term.TermFactory;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.FixedStringType;
import io.mvwatch.engine.type.LowCardinalityType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Resolves the dictGet family and joinGet, which read the catalog. */
record LookupResolver(Resolver resolver, Locals locals) {
    private static final Pattern DICTIONARY_FUNCTION = Pattern.compile(
            "dictHas|dictGetOrNull|dictGet(U?Int(?:8|16|32|64)|Float(?:32|64)|Date|DateTime|UUID|IPv[46]|String)?(?:OrDefault)?");

    static boolean isLookup(String function) {
        return function.equals("joinGet")
                || function.equals("joinGetOrNull")
                || (function.startsWith("dict")
                        && DICTIONARY_FUNCTION.matcher(function).matches());
    }

    Term resolve(Expression.Call call) {
        if (call.arguments().size() < (call.name().equals("dictHas") ? 2 : 3)) {
            throw wrongCount(call);
        }
        TableName name = name(call.arguments().get(0));
        List<Term> arguments = new CallResolver(resolver, locals)
                .arguments(call.withArguments(
                        call.arguments().subList(1, call.arguments().size())));
        return call.name().startsWith("join") ? joinGet(call, name, arguments) : dictionaryCall(call, name, arguments);
    }

    private TableName name(Expression argument) {
        String text = argument instanceof Expression.Identifier identifier
                        && resolver.find(identifier, locals).isEmpty()
                ? identifier.name()
                : text(resolver.resolve(argument, locals));
        int dot = text.indexOf('.');
        return dot < 0
                ? new TableName(resolver.analyzer().environment().database(), text)
                : new TableName(text.substring(0, dot), text.substring(dot + 1));
    }

    private String text(Term term) {
        if (!term.type().unwrapped().isString()) {
            throw new ExecutionException("A look-up needs a name as a string, not " + term.type());
        }
        return resolver.constant(term, "The name in a look-up").getString(0);
    }

    private Term joinGet(Expression.Call call, TableName name, List<Term> arguments) {
        KeyedTable table = resolver.analyzer().catalog().joinTable(name);
        List<Term> keys = arguments.subList(1, arguments.size());
        if (!keys.stream()
                .map(key -> key.type().unwrapped())
                .toList()
                .equals(table.keyTypes().stream().map(DataType::unwrapped).toList())) {
            throw new ExecutionException("The keys of " + name + " are of the types " + table.keyTypes());
        }
        Field attribute = attribute(table, text(arguments.get(0)));
        Term value = value(name, table, attribute, keys);
        return call.name().endsWith("OrNull") || resolver.analyzer().joinUsesNulls()
                ? orNull(found(name, table, keys), value)
                : value;
    }

    private Term dictionaryCall(Expression.Call call, TableName name, List<Term> arguments) {
        KeyedTable table = resolver.analyzer().catalog().dictionary(name);
        boolean asksPresence = call.name().equals("dictHas");
        int first = asksPresence ? 0 : 1;
        int end = first + (table.hasRange() ? 2 : 1);
        if (arguments.size() != end + (call.name().endsWith("OrDefault") ? 1 : 0)) {
            throw wrongCount(call);
        }
        if (arguments.get(first).type().isNullable()) {
            return skippingNulls(call, name, arguments, first);
        }
        List<Term> keys = keys(table, arguments.subList(first, end));
        Term found = found(name, table, keys);
        if (asksPresence) {
            return encodedLikeKey(found, arguments);
        }
        boolean several = arguments.get(0).type() instanceof TupleType;
        List<Term> names = several ? elements(arguments.get(0)) : List.of(arguments.get(0));
        List<Term> defaults = several && arguments.size() > end
                ? elements(arguments.get(end))
                : arguments.subList(end, arguments.size());
        if (!defaults.isEmpty() && defaults.size() != names.size()) {
            throw new ExecutionException("The function " + call.name() + " needs one default for each attribute");
        }
        List<Term> values = new ArrayList<>();
        for (Term attributeName : names) {
            Field attribute = attribute(table, text(attributeName));
            requireDeclaredType(call.name(), attribute);
            Term value = value(name, table, attribute, keys);

            values.add(
                    call.name().endsWith("OrNull")
                            ? orNull(found, value)
                            : defaults.isEmpty() ? value : orElse(found, value, defaults.get(values.size())));
        }
        Term result = values.size() == 1 ? encodedLikeKey(values.get(0), arguments) : tuple(values, names);
        if (defaults.isEmpty()) {
            resolver.analyzer().dictionariesRead().put(result, table);
        }
        return result;
    }

    /** As for other functions, the result is LowCardinality if the only argument that is not constant is. */
    private Term encodedLikeKey(Term result, List<Term> arguments) {
        List<Term> columns = arguments.stream()
                .filter(argument -> argument.constant() == null)
                .toList();
        return columns.size() == 1
                        && columns.get(0).type() instanceof LowCardinalityType
                        && LowCardinalityType.canHold(result.type())
                ? resolver.terms().cast(result, new LowCardinalityType(result.type()))
                : result;
    }

    private Term skippingNulls(Expression.Call call, TableName name, List<Term> arguments, int key) {
        if (call.name().endsWith("OrNull")) {
            throw new UnsupportedException("function dictGetOrNull with a Nullable key");
        }
        List<Term> present = new ArrayList<>(arguments);
        present.set(key, resolver.terms().call("assumeNotNull", arguments.get(key)));
        return encodedLikeKey(
                orNull(resolver.terms().call("isNotNull", arguments.get(key)), dictionaryCall(call, name, present)),
                arguments);
    }

    private Term tuple(List<Term> values, List<Term> names) {
        return resolver.terms()
                .cast(
                        resolver.terms().call("tuple", values),
                        new TupleType(
                                values.stream().map(Term::type).toList(),
                                names.stream().map(this::text).toList()));
    }

    private static void requireDeclaredType(String function, Field attribute) {
        String declared = DICTIONARY_FUNCTION.matcher(function).replaceFirst("$1");
        if (!declared.isEmpty() && !attribute.type().toString().equals(declared)) {
            throw new UnsupportedException("function " + function + " on an attribute of type " + attribute.type());
        }
    }

    private List<Term> keys(KeyedTable table, List<Term> given) {
        List<Term> keys = new ArrayList<>(
                given.get(0).type() instanceof TupleType ? elements(given.get(0)) : given.subList(0, 1));
        keys.addAll(given.subList(1, given.size()));
        List<DataType> types = table.keyTypes();
        if (keys.size() != types.size()) {
            throw new ExecutionException("The dictionary takes a key of the types " + types);
        }
        return IntStream.range(0, keys.size())
                .mapToObj(i -> key(keys.get(i), types.get(i)))
                .toList();
    }

    private Term key(Term given, DataType type) {
        TermFactory terms = resolver.terms();
        DataType from = given.type().plain();
        if (from.equals(type) || (type == Types.IPV6 && from.equals(new FixedStringType(16)))) {
            return given;
        } else if (type == Types.IPV6 && (from == Types.IPV4 || from == Types.UINT32)) {
            return terms.cast(terms.cast(given, Types.IPV4), type);
        } else if (from.isNullable() || (from.isString() && !type.isString())) {
            throw new UnsupportedException("looking up a key of type " + type + " by a value of type " + from);
        }
        return terms.call("accurateCast", given, terms.literal(Literal.of(type.toString())));
    }

    private List<Term> elements(Term tuple) {
        return Subcolumns.elements(tuple, resolver.terms()).stream()
                .map(Output::term)
                .toList();
    }

    private static Field attribute(KeyedTable table, String name) {
        return table.attributes().stream()
                .filter(field -> field.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new ExecutionException("There is no attribute " + name));
    }

    private Term value(TableName name, KeyedTable table, Field attribute, List<Term> keys) {
        return resolver.terms()
                .lookup(
                        List.of(name, attribute),
                        arguments -> {
                            Column values =
                                    table.rows().column(attribute.name()).flat();
                            Column absent = table.absent(attribute).flat();
                            ColumnBuilder output = ColumnBuilder.of(attribute.type());
                            for (int position : find(table, arguments)) {
                                output.append(position < 0 ? absent : values, Math.max(position, 0));
                            }
                            return output.build();
                        },
                        keys,
                        attribute.type());
    }

    private Term found(TableName name, KeyedTable table, List<Term> keys) {
        return resolver.terms()
                .lookup(
                        name,
                        arguments -> new LongColumn(Arrays.stream(find(table, arguments))
                                .mapToLong(position -> position < 0 ? 0 : 1)
                                .toArray()),
                        keys,
                        Types.UINT8);
    }

    private static int[] find(KeyedTable table, Arguments arguments) {
        return table.find(
                IntStream.range(0, arguments.count())
                        .mapToObj(arguments::column)
                        .toList(),
                arguments.rows());
    }

    private Term orNull(Term found, Term value) {
        if (!value.type().nullable().isNullable()) {
            throw new UnsupportedException("a look-up that gives NULL in place of " + value.type());
        }
        return resolver.terms().call("if", found, value, resolver.terms().defaultOf(Types.NULL));
    }

    private Term orElse(Term found, Term value, Term otherwise) {
        TermFactory terms = resolver.terms();
        return terms.call(
                "multiIf",
                found,
                value,
                terms.call(
                        "accurateCast",
                        terms.call("materialize", otherwise),
                        terms.literal(Literal.of(value.type().toString()))));
    }

    private static ExecutionException wrongCount(Expression.Call call) {
        return new ExecutionException("The function " + call.name() + " does not take "
                + call.arguments().size() + " arguments");
    }
}
