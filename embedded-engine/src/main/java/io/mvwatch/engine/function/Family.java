package io.mvwatch.engine.function;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Collects the declarations of related functions. */
public final class Family {
    private final String name;
    private final Consumer<Family> members;
    private final List<Declaration> declarations = new ArrayList<>();

    private Family(String name, Consumer<Family> members) {
        this.name = name;
        this.members = members;
    }

    /** The family of this title, with what {@code members} declares. */
    public static Family of(String name, Consumer<Family> members) {
        return new Family(name, members);
    }

    public Declaration add(String function, Declaration.Binder binder) {
        Declaration declaration = new Declaration(function, name, binder);
        declarations.add(declaration);
        return declaration;
    }

    List<Declaration> declare() {
        declarations.clear();
        members.accept(this);
        return declarations;
    }
}
