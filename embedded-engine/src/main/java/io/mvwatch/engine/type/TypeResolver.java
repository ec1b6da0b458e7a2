package io.mvwatch.engine.type;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TypeArgument;
import io.mvwatch.engine.sql.TypeSyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a written type its meaning. */
public final class TypeResolver {
    private static final Map<String, DataType> BY_NAME = Stream.<DataType[]>of(
                    IntegerType.values(), FloatType.values(), PlainType.values(), IntervalType.values())
            .flatMap(Stream::of)
            .collect(Collectors.toMap(DataType::toString, type -> type));

    private static final Set<String> UNSUPPORTED = Set.of(
            "OBJECT",
            "TIME",
            "TIME64",
            "BFLOAT16",
            "QBIT",
            "POINT",
            "RING",
            "POLYGON",
            "MULTIPOLYGON",
            "LINESTRING",
            "MULTILINESTRING",
            "GEOMETRY");

    private static final Pattern STRING_ALIAS =
            Pattern.compile("(NATIONAL )?N?(CHAR|CHARACTER)( VARYING| LARGE OBJECT)?"
                    + "|N?VARCHAR2?|(TINY|MEDIUM|LONG)?(TEXT|BLOB)|CLOB|BYTEA|VARBINARY|BINARY (VARYING|LARGE OBJECT)");

    private final TypeSyntax syntax;
    private final List<TypeArgument> arguments;

    private TypeResolver(TypeSyntax syntax) {
        this.syntax = syntax;
        this.arguments = syntax.arguments();
    }

    /** The type of this name, such as {@code Nullable(Decimal(9, 2))}. */
    public static DataType parse(String name) {
        DataType simple = BY_NAME.get(name);
        return simple == null ? resolve(Sql.type(name)) : simple;
    }

    /** The written type. {@code Nested(...)} is an array of named tuples. */
    public static DataType resolve(TypeSyntax syntax) {
        DataType simple = BY_NAME.get(syntax.name());
        return simple == null ? new TypeResolver(syntax).parametric() : simple;
    }

    private DataType parametric() {
        return switch (syntax.name()) {
            case "Nullable" -> new NullableType(lastType(0));
            case "LowCardinality" -> new LowCardinalityType(lastType(0));
            case "Array" -> new ArrayType(lastType(0));
            case "Map" -> new MapType(type(0), lastType(1));
            case "Tuple" -> tuple();
            case "Variant" ->
                new VariantType(IntStream.range(0, arguments.size())
                        .mapToObj(this::type)
                        .toList());
            case "Dynamic" -> new DynamicType(option("max_types", DynamicType.DEFAULT.maxTypes()));
            case "Nested" -> new ArrayType(tuple());
            case "FixedString" -> new FixedStringType(number(0));
            case "Enum8" -> new EnumType(8, members());
            case "Enum16" -> new EnumType(16, members());
            case "AggregateFunction" -> state();
            case "SimpleAggregateFunction" ->
                new SimpleAggregateFunctionType(written(0).name(), parameters(written(0)), lastType(1));
            default -> inAnyCase(syntax.name().toUpperCase(Locale.ROOT));
        };
    }

    private DataType inAnyCase(String name) {
        return switch (name) {
            case "DECIMAL", "DEC", "NUMERIC", "FIXED" ->
                new DecimalType(arguments.isEmpty() ? 10 : number(0), arguments.size() < 2 ? 0 : number(1));
            case "DECIMAL32", "DECIMAL64", "DECIMAL128", "DECIMAL256" ->
                DecimalType.ofBits(Integer.parseInt(name.substring("DECIMAL".length())), number(0));
            case "DATETIME", "DATETIME32", "TIMESTAMP" ->
                startsWithNumber() && number(0) > 0 ? new DateTime64Type(number(0), zone()) : new DateTimeType(zone());
            case "DATETIME64" -> new DateTime64Type(arguments.isEmpty() ? 3 : number(0), zone());
            case "ENUM" ->
                new EnumType(
                        members().stream().allMatch(member -> member.value() == (byte) member.value()) ? 8 : 16,
                        members());
            case "JSON" -> json();
            case "BINARY" -> new FixedStringType(number(0));
            case "DATE" -> Types.DATE;
            case "DATE32" -> Types.DATE32;
            case "BOOL", "BOOLEAN" -> Types.BOOL;
            case "TINYINT", "INT1", "BYTE", "TINYINT SIGNED", "INT1 SIGNED" -> Types.INT8;
            case "SMALLINT", "SMALLINT SIGNED" -> Types.INT16;
            case "INT", "INTEGER", "MEDIUMINT", "INT SIGNED", "INTEGER SIGNED", "MEDIUMINT SIGNED" -> Types.INT32;
            case "BIGINT", "SIGNED", "BIGINT SIGNED" -> Types.INT64;
            case "TINYINT UNSIGNED", "INT1 UNSIGNED" -> Types.UINT8;
            case "SMALLINT UNSIGNED", "YEAR" -> Types.UINT16;
            case "INT UNSIGNED", "INTEGER UNSIGNED", "MEDIUMINT UNSIGNED" -> Types.UINT32;
            case "BIGINT UNSIGNED", "UNSIGNED", "BIT", "SET" -> Types.UINT64;
            case "FLOAT", "REAL", "SINGLE" -> Types.FLOAT32;
            case "DOUBLE", "DOUBLE PRECISION" -> Types.FLOAT64;
            case "INET4" -> Types.IPV4;
            case "INET6" -> Types.IPV6;
            default -> {
                if (STRING_ALIAS.matcher(name).matches()) {
                    yield Types.STRING;
                }
                throw UNSUPPORTED.contains(name)
                        ? new UnsupportedException("type " + syntax.name())
                        : new ExecutionException("Unknown data type " + syntax.name());
            }
        };
    }

    private JsonType json() {
        SortedMap<String, DataType> typed = new TreeMap<>();
        SortedSet<String> skipped = new TreeSet<>();
        List<String> patterns = new ArrayList<>();
        for (TypeArgument argument : arguments) {
            String option = argument instanceof TypeArgument.Option written ? written.sql() : "";
            if (argument instanceof TypeArgument.Field path && !typed.containsKey(path.name())) {
                typed.put(path.name(), resolve(path.type()));
            } else if (option.startsWith("SKIP REGEXP '")) {
                patterns.add(((Literal.Text) Sql.expression(option.substring("SKIP REGEXP ".length()))).value());
            } else if (option.startsWith("SKIP ")) {
                skipped.add(Sql.tableName(option.substring("SKIP ".length())).name());
            } else if (!option.matches("max_dynamic_(types|paths) = .*")) {
                throw wrongArguments();
            }
        }
        return new JsonType(
                option("max_dynamic_types", JsonType.DEFAULT.maxDynamicTypes()),
                option("max_dynamic_paths", JsonType.DEFAULT.maxDynamicPaths()),
                typed,
                skipped,
                patterns);
    }

    private int option(String name, int absent) {
        for (TypeArgument argument : arguments) {
            if (argument instanceof TypeArgument.Option option && option.sql().startsWith(name + " = ")) {
                String value = option.sql().substring(name.length() + " = ".length());
                if (!value.matches("\\d{1,5}")) {
                    throw wrongArguments();
                }
                return Integer.parseInt(value);
            }
        }
        return absent;
    }

    private TupleType tuple() {
        List<DataType> elements = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            if (arguments.get(i) instanceof TypeArgument.Field field) {
                names.add(field.name());
                elements.add(resolve(field.type()));
            } else {
                elements.add(type(i));
            }
        }
        return new TupleType(elements, names);
    }

    private List<EnumType.Member> members() {
        List<EnumType.Member> members = new ArrayList<>();
        long value = 0;
        for (TypeArgument argument : arguments) {
            if (argument instanceof TypeArgument.EnumValue numbered && numbered.number() == (short) numbered.number()) {
                value = numbered.number();
                members.add(new EnumType.Member(numbered.label(), (int) value));
            } else if (argument instanceof TypeArgument.Value label && label.value() instanceof Literal.Text text) {
                members.add(new EnumType.Member(text.value(), (int) ++value));
            } else {
                throw wrongArguments();
            }
        }
        return members;
    }

    /** A leading number is the version of the state's serialized form, not part of its meaning. */
    private DataType state() {
        int function = startsWithNumber() ? 1 : 0;
        return new AggregateFunctionType(
                written(function).name(),
                parameters(written(function)),
                IntStream.range(function + 1, arguments.size())
                        .mapToObj(this::type)
                        .toList());
    }

    private static List<String> parameters(TypeSyntax function) {
        return function.arguments().stream()
                .map(parameter -> parameter instanceof TypeArgument.Value value
                        ? Sql.print(value.value())
                        : Sql.print(new TypeResolver(function)
                                .written(function.arguments().indexOf(parameter))))
                .toList();
    }

    private @Nullable String zone() {
        int index = startsWithNumber() ? 1 : 0;
        if (index == arguments.size()) {
            return null;
        }
        if (arguments.get(index) instanceof TypeArgument.Value value && value.value() instanceof Literal.Text text) {
            return text.value().isEmpty() ? null : Types.zone(text.value()).getId();
        }
        throw wrongArguments();
    }

    private boolean startsWithNumber() {
        return !arguments.isEmpty()
                && arguments.get(0) instanceof TypeArgument.Value value
                && value.value() instanceof Literal.Whole;
    }

    private int number(int index) {
        if (index < arguments.size()
                && arguments.get(index) instanceof TypeArgument.Value value
                && value.value() instanceof Literal.Whole whole
                && whole.value().bitLength() < Integer.SIZE) {
            return whole.value().intValue();
        }
        throw wrongArguments();
    }

    private DataType lastType(int index) {
        if (arguments.size() != index + 1) {
            throw wrongArguments();
        }
        return type(index);
    }

    private DataType type(int index) {
        return resolve(written(index));
    }

    private TypeSyntax written(int index) {
        if (index < arguments.size() && arguments.get(index) instanceof TypeSyntax type) {
            return type;
        }
        throw wrongArguments();
    }

    private ExecutionException wrongArguments() {
        return new ExecutionException("The type " + syntax.name() + " has the wrong arguments");
    }
}
