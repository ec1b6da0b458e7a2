package io.mvwatch.engine.function;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ConstantColumn;
import io.mvwatch.engine.column.StringColumn;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Finds scalar functions by name and binds them. Declaring all would take much of a start, so families wait for their turn. */
public final class FunctionRegistry {
    private final Deque<Family> undeclared;
    private final List<Declaration> declarations = new ArrayList<>();
    private final Map<String, Declaration> byName = new HashMap<>();
    private final Map<String, Declaration> byLowerCaseName = new HashMap<>();

    public FunctionRegistry(List<Family> families) {
        undeclared = new ArrayDeque<>(families);
    }

    private void declareNextFamily() {
        // A query that is nested too deeply may overflow the stack in here, and the family then stays for the next
        // call.
        for (Declaration declaration : undeclared.getFirst().declare()) {
            declarations.add(declaration);
            register(declaration.name(), declaration);
            declaration.aliases().forEach(alias -> register(alias, declaration));
        }
        undeclared.removeFirst();
    }

    private void register(String name, Declaration declaration) {
        if (byName.put(name, declaration) != null) {
            throw new IllegalStateException("The function " + name + " is declared twice");
        }
        if (declaration.has(Trait.CASE_INSENSITIVE)) {
            byLowerCaseName.put(name.toLowerCase(Locale.ROOT), declaration);
        }
    }

    public synchronized List<Declaration> declarations() {
        while (!undeclared.isEmpty()) {
            declareNextFamily();
        }
        return List.copyOf(declarations);
    }

    public synchronized Optional<Declaration> find(String name) {
        while (!byName.containsKey(name) && !undeclared.isEmpty()) {
            declareNextFamily();
        }
        return Optional.ofNullable(byName.getOrDefault(name, byLowerCaseName.get(name.toLowerCase(Locale.ROOT))));
    }

    /** Binds a function, with NULL, constants and LowCardinality handled around it. */
    public Bound bind(String name, List<? extends Argument> arguments, Environment environment) {
        Declaration declaration = find(name).orElseThrow(() -> new UnsupportedException("function " + name));
        return new Binding(declaration, List.copyOf(arguments)).bind(this, environment);
    }

    /** CAST from one type to another. */
    public UnaryOperator<Column> cast(DataType from, DataType to, Environment environment) {
        if (from.plain().equals(to.plain())) {
            return UnaryOperator.identity();
        }
        Column target = StringColumn.of(to.toString());
        Bound cast = bind("CAST", List.of(Argument.of(from), Argument.constant(Types.STRING, target)), environment);
        return column -> cast.apply(column, new ConstantColumn(target, column.size()));
    }
}
