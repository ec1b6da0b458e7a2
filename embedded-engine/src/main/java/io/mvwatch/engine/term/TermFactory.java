package io.mvwatch.engine.term;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.DoubleColumn;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.function.Argument;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Declaration;
import io.mvwatch.engine.function.Environment;
import io.mvwatch.engine.function.FunctionRegistry;
import io.mvwatch.engine.function.Kernel;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes terms: binds functions, folds constants, and returns the same object for the same term. */
public final class TermFactory {
    private record Key(@Nullable Object identity, List<Term> arguments, DataType type) {}

    private record Value(@Nullable Object value) {}

    private final FunctionRegistry functions;

    private final Map<Key, Term> terms = new HashMap<>();
    private final Map<Term, String> calledFunctions = new HashMap<>();
    private Environment environment;
    private boolean deterministic = true;

    public TermFactory(FunctionRegistry functions, Environment environment) {
        this.functions = functions;
        this.environment = environment;
    }

    /** Whether no function so far depends on the clock or on chance. */
    public boolean deterministic() {
        return deterministic;
    }

    public Environment environment() {
        return environment;
    }

    /** Later calls are bound in this environment, as the SETTINGS of a SELECT ask. */
    public void setEnvironment(Environment changed) {
        environment = changed;
    }

    /** A value that is looked up in a dictionary or a table, and so may differ from one statement to the next. */
    public Term lookup(Object identity, Kernel kernel, List<Term> arguments, DataType type) {
        deterministic = false;
        return intern(identity, new Operation.Scalar(kernel, Operation.Purity.DEFERRED), arguments, type);
    }

    /** The one term that {@code identity} stands for with these arguments. */
    public Term intern(Object identity, Operation operation, List<Term> arguments, DataType type) {
        Key key = new Key(identity, arguments, type);
        Term term = terms.get(key);
        if (term == null) {
            term = new Term(operation, arguments, type);
            if (term.canBeFolded() && operation instanceof Operation.Scalar) {
                term = constant(type, new Evaluator(List.of(), List.of(), 1).evaluate(term));
            }
            terms.put(key, term);
        }
        return term;
    }

    public Term constant(DataType type, Column single) {
        return intern(new Value(single.value(0)), new Operation.Constant(single.flat()), List.of(), type);
    }

    /** The type's default value, which is NULL if it is nullable. */
    public Term defaultOf(DataType type) {
        return constant(type, Columns.defaults(type, 1));
    }

    /** A literal, in the narrowest type that holds it. */
    public Term literal(Literal literal) {
        if (literal instanceof Literal.Whole whole) {
            boolean negative = whole.value().signum() < 0;
            return constant(
                    IntegerType.of(whole.value().bitLength() + (negative ? 1 : 0), negative),
                    LongColumn.of(whole.value().longValue()));
        }
        if (literal instanceof Literal.Text text) {
            return constant(Types.STRING, Columns.constant(Types.STRING, Bytes.of(text.bytes()), 1));
        }
        if (literal instanceof Literal.Real real) {
            return constant(Types.FLOAT64, DoubleColumn.of(real.value()));
        }
        return literal instanceof Literal.Bool bool
                ? constant(Types.BOOL, LongColumn.of(bool.value() ? 1 : 0))
                : defaultOf(Types.NULL);
    }

    public Term call(String function, Term... arguments) {
        return call(function, List.of(arguments));
    }

    public Term call(String function, List<Term> arguments) {
        return call(function, arguments.stream().map(Term::asArgument).toList(), arguments);
    }

    /** A call whose lambdas take their places in {@code arguments} while the function is bound. */
    public Term call(String function, List<Argument> known, List<Term> arguments) {
        Bound bound = functions.bind(function, known, environment);
        Declaration declaration = functions.find(function).orElseThrow();
        deterministic &= !declaration.has(Trait.NON_DETERMINISTIC);
        if (bound.constant() != null) {
            return constant(bound.type(), bound.constant());
        }
        Operation.Purity purity = declaration.has(Trait.NON_DETERMINISTIC)
                ? Operation.Purity.RANDOM
                : declaration.has(Trait.NEVER_CONSTANT) ? Operation.Purity.DEFERRED : Operation.Purity.FOLDABLE;
        Term term = intern(
                List.of(declaration, environment.flags()),
                new Operation.Scalar(bound.kernel(), purity),
                List.copyOf(arguments),
                bound.type());
        if (term.constant() == null) {
            calledFunctions.put(term, declaration.name());
        }
        return term;
    }

    /** The scalar function that a term calls, by its own name. */
    public Optional<String> functionOf(Term term) {
        return Optional.ofNullable(calledFunctions.get(term));
    }

    /** The term converted as by CAST. */
    public Term cast(Term term, DataType type) {
        if (term.type().equals(type)) {
            return term;
        }
        UnaryOperator<Column> cast = functions.cast(term.type(), type, environment);
        return intern(
                "CAST",
                new Operation.Scalar(arguments -> cast.apply(arguments.encoded(0)), Operation.Purity.FOLDABLE),
                List.of(term),
                type);
    }

    /** The parameter at a position among those of all enclosing lambdas. */
    public Term parameter(int position, DataType type) {
        return intern(position, new Operation.Parameter(), List.of(), type);
    }

    public Term lambda(List<Term> parameters, Term body) {
        Operation lambda = new Operation.Lambda(parameters);
        return intern(lambda, lambda, List.of(body), body.type());
    }
}
