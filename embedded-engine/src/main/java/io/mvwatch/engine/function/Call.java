package io.mvwatch.engine.function;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.Types;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One use of a function, as its declaration sees it while it chooses a result type and a kernel. */
public final class Call {
    private final String name;
    private final List<Argument> arguments;
    private final List<DataType> types;
    private final FunctionRegistry registry;
    private final Environment environment;

    Call(
            String name,
            List<Argument> arguments,
            List<DataType> types,
            FunctionRegistry registry,
            Environment environment) {
        this.name = name;
        this.arguments = arguments;
        this.types = types;
        this.registry = registry;
        this.environment = environment;
    }

    /** The declared name, also when an alias was written. */
    public String name() {
        return name;
    }

    public Environment environment() {
        return environment;
    }

    public int count() {
        return arguments.size();
    }

    /** An argument's type without the wrappers that the engine handles for this function. */
    public DataType type(int index) {
        if (index >= count()) {
            throw refuse("needs more than " + count() + " arguments");
        }
        return types.get(index);
    }

    public List<DataType> types() {
        return types;
    }

    /** An argument's type with all its wrappers. */
    public DataType declaredType(int index) {
        return arguments.get(index) instanceof Argument.Value value ? value.type() : Types.NOTHING;
    }

    /** An argument as the kernel will get it, to be passed on to {@link #bind}. */
    public Argument argument(int index) {
        return isLambda(index)
                ? arguments.get(index)
                : new Argument.Value(type(index), isConstant(index) ? constant(index) : null);
    }

    public void requireCount(int count) {
        requireCount(count, count);
    }

    public void requireCount(int least, int most) {
        if (count() < least || count() > most) {
            throw refuse("does not take " + count() + " arguments");
        }
    }

    /** Refuses the call unless an argument's type passes a test, such as {@code DataType::isString}. */
    public void require(int index, Predicate<DataType> test) {
        if (!test.test(type(index))) {
            throw illegalType(index);
        }
    }

    /** An argument's type, which must be of this class. */
    public <T extends DataType> T type(int index, Class<T> kind) {
        require(index, kind::isInstance);
        return kind.cast(type(index));
    }

    public boolean isConstant(int index) {
        return index < count() && arguments.get(index) instanceof Argument.Value value && value.constant() != null;
    }

    /** The one row of an argument that must be constant. */
    public Column constant(int index) {
        DataType type = type(index);
        if (arguments.get(index) instanceof Argument.Value value && value.constant() != null) {
            return type.isNullable() ? value.constant() : value.constant().withoutNulls();
        }
        throw refuse("needs a constant as argument " + (index + 1));
    }

    public long constantLong(int index) {
        require(index, type -> type.unwrapped().layout() == Layout.LONG);
        return constant(index).getLong(0);
    }

    public String constantString(int index) {
        require(index, type -> type.unwrapped().isString());
        return constant(index).getString(0);
    }

    /** The time zone of an argument's type, or else the session's. */
    public ZoneId zoneOf(int index) {
        return Types.zoneOf(type(index), environment.zone());
    }

    public boolean isLambda(int index) {
        return index < count() && arguments.get(index) instanceof Argument.Lambda;
    }

    public int lambdaParameterCount(int index) {
        return lambda(index).parameterCount();
    }

    /** Gives a lambda the types of its parameters and returns the plain type of its result. */
    public DataType bindLambda(int index, List<DataType> parameters) {
        if (lambdaParameterCount(index) != parameters.size()) {
            throw refuse("needs a lambda of " + parameters.size() + " parameters");
        }
        return lambda(index).binder().apply(parameters).plain();
    }

    /** Binds another function, for a declaration that builds on it. */
    public Bound bind(String function, List<? extends Argument> others) {
        return registry.bind(function, others, environment);
    }

    /** Binds another function to columns of these types. */
    public Bound bind(String function, DataType... others) {
        return bind(function, Stream.of(others).map(Argument::of).toList());
    }

    /** CAST from one type to another. */
    public UnaryOperator<Column> cast(DataType from, DataType to) {
        return registry.cast(from, to, environment);
    }

    /** The error for a call that ClickHouse refuses too; {@code problem} follows the function's name. */
    public ExecutionException refuse(String problem) {
        return new ExecutionException("The function " + name + " " + problem);
    }

    public ExecutionException illegalType(int index) {
        return refuse("does not take " + (isLambda(index) ? "a lambda" : declaredType(index)) + " as argument "
                + (index + 1));
    }

    /** The error for argument types that ClickHouse may take and the engine does not. */
    public UnsupportedException unsupported() {
        return new UnsupportedException(
                types.stream().map(String::valueOf).collect(Collectors.joining(", ", "function " + name + "(", ")")));
    }

    private Argument.Lambda lambda(int index) {
        if (!isLambda(index)) {
            throw refuse("needs a lambda as argument " + (index + 1));
        }
        return (Argument.Lambda) arguments.get(index);
    }
}
