package io.mvwatch.engine.function;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * A scalar function. Unless a {@link Trait} says otherwise, its binder and kernel see neither NULL
 * nor LowCardinality, and constant arguments give a constant result.
 */
public final class Declaration {
    /** Chooses the result type and the kernel for one call, or refuses it. */
    @FunctionalInterface
    public interface Binder {
        Bound bind(Call call);
    }

    private final String name;
    private final String family;
    private final Binder binder;
    private final List<String> aliases = new ArrayList<>();
    private final Set<Trait> traits = EnumSet.noneOf(Trait.class);

    Declaration(String name, String family, Binder binder) {
        this.name = name;
        this.family = family;
        this.binder = binder;
    }

    public Declaration alias(String... names) {
        aliases.addAll(List.of(names));
        return this;
    }

    public Declaration with(Trait... added) {
        traits.addAll(List.of(added));
        return this;
    }

    public String name() {
        return name;
    }

    public String family() {
        return family;
    }

    public List<String> aliases() {
        return List.copyOf(aliases);
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    Binder binder() {
        return binder;
    }
}
