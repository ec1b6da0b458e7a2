package io.mvwatch.engine.function;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Collects the declarations of related functions. */
public final class Family {
    private final String name;
    private final List<Declaration> declarations = new ArrayList<>();

    private Family(String name) {
        this.name = name;
    }

    /** The family of this title, with what {@code members} declares. */
    public static Family of(String name, Consumer<Family> members) {
        Family family = new Family(name);
        members.accept(family);
        return family;
    }

    public Declaration add(String function, Declaration.Binder binder) {
        Declaration declaration = new Declaration(function, name, binder);
        declarations.add(declaration);
        return declaration;
    }

    List<Declaration> declarations() {
        return declarations;
    }
}
