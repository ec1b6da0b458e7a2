package io.mvwatch.engine.term;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.error.LimitException;
import io.mvwatch.engine.function.Argument;
import io.mvwatch.engine.type.DataType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A typed expression without names or aliases. A {@link TermFactory} makes each distinct expression
 * once, so terms are equal only if they are the same object, and a shared one is computed once.
 */
public final class Term {
    private static final int MAXIMUM_DEPTH = 1000;

    private final Operation operation;
    private final List<Term> arguments;
    private final DataType type;
    private final Set<Term> freeParameters = new HashSet<>();
    private final boolean foldable;
    private final int depth;

    Term(Operation operation, List<Term> arguments, DataType type) {
        this.operation = operation;
        this.arguments = List.copyOf(arguments);
        this.type = type;
        boolean known = operation instanceof Operation.Constant
                || operation instanceof Operation.Parameter
                || operation instanceof Operation.Lambda
                || (operation instanceof Operation.Scalar scalar && scalar.purity() == Operation.Purity.FOLDABLE);
        int deepest = 0;
        for (Term argument : arguments) {
            freeParameters.addAll(
                    argument.operation instanceof Operation.Parameter ? Set.of(argument) : argument.freeParameters);
            known &= argument.foldable;
            deepest = Math.max(deepest, argument.depth);
        }
        if (operation instanceof Operation.Lambda lambda) {
            lambda.parameters().forEach(freeParameters::remove);
        }
        if (deepest >= MAXIMUM_DEPTH) {
            throw new LimitException(
                    "With its aliases written out, an expression is nested deeper than the limit of " + MAXIMUM_DEPTH);
        }
        this.foldable = known;
        this.depth = deepest + 1;
    }

    /** A new column, distinct from every other. */
    public static Term input(String name, DataType type) {
        return new Term(new Operation.Input(name), List.of(), type);
    }

    /** The outermost terms among and inside {@code roots} that pass a test, each once. */
    public static List<Term> outermost(Collection<Term> roots, Predicate<Term> test) {
        List<Term> found = new ArrayList<>();
        Set<Term> seen = new HashSet<>();
        roots.forEach(root -> root.search(test, seen, found));
        return found;
    }

    private void search(Predicate<Term> test, Set<Term> seen, List<Term> found) {
        if (!seen.add(this)) {
            return;
        }
        if (test.test(this)) {
            found.add(this);
        } else {
            for (Term argument : arguments) {
                argument.search(test, seen, found);
            }
        }
    }

    public Operation operation() {
        return operation;
    }

    public boolean is(Class<? extends Operation> kind) {
        return kind.isInstance(operation);
    }

    public List<Term> arguments() {
        return arguments;
    }

    public DataType type() {
        return type;
    }

    /** The one-row value of a constant; null for any other term. */
    public @Nullable Column constant() {
        return operation instanceof Operation.Constant constant ? constant.single() : null;
    }

    /** Whether the term has a meaning only inside a lambda. */
    public boolean needsParameters() {
        return !freeParameters.isEmpty() || is(Operation.Parameter.class) || is(Operation.Lambda.class);
    }

    /** The term as a function sees it when it is bound. */
    public Argument asArgument() {
        return new Argument.Value(type, constant());
    }

    boolean uses(List<Term> parameters) {
        return parameters.contains(this) || !Collections.disjoint(freeParameters, parameters);
    }

    boolean canBeFolded() {
        return foldable && !needsParameters();
    }
}
