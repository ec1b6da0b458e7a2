package io.mvwatch.engine.function;

import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.ConstantColumn;
import io.mvwatch.engine.column.StringColumn;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Finds scalar functions by name and binds them. */
public final class FunctionRegistry {
    private final List<Declaration> declarations = new ArrayList<>();
    private final Map<String, Declaration> byName = new HashMap<>();
    private final Map<String, Declaration> byLowerCaseName = new HashMap<>();

    public FunctionRegistry(List<Family> families) {
        for (Family family : families) {
            for (Declaration declaration : family.declarations()) {
                declarations.add(declaration);
                register(declaration.name(), declaration);
                declaration.aliases().forEach(alias -> register(alias, declaration));
            }
        }
    }

    private void register(String name, Declaration declaration) {
        if (byName.put(name, declaration) != null) {
            throw new IllegalStateException("The function " + name + " is declared twice");
        }
        if (declaration.has(Trait.CASE_INSENSITIVE)) {
            byLowerCaseName.put(name.toLowerCase(Locale.ROOT), declaration);
        }
    }

    public List<Declaration> declarations() {
        return List.copyOf(declarations);
    }

    public Optional<Declaration> find(String name) {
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
