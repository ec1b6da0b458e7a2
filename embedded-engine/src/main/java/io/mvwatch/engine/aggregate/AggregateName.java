package io.mvwatch.engine.aggregate;

import io.mvwatch.engine.aggregate.pick.Picking;
import io.mvwatch.engine.aggregate.state.Definition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A name taken apart: the function, and its combinators from the innermost on. */
record AggregateName(Definition base, List<Combinator> combinators) {
    private static final int MOST_COMBINATORS = 16;

    static Optional<AggregateName> parse(String name) {
        List<Combinator> combinators = new ArrayList<>();
        String rest = name;
        while (combinators.size() <= MOST_COMBINATORS) {
            Optional<Definition> base = Definitions.find(rest);
            if (base.isPresent()) {
                return Optional.of(new AggregateName(base.get(), combinators));
            }
            Optional<Combinator> last = lastCombinator(rest);
            if (last.isEmpty()) {
                break;
            }
            combinators.add(0, last.get());
            rest = rest.substring(0, rest.length() - last.get().suffix().length());
        }
        return Optional.empty();
    }

    private static Optional<Combinator> lastCombinator(String name) {
        return Stream.of(Combinator.values())
                .filter(combinator -> name.endsWith(combinator.suffix()))
                .findFirst();
    }

    boolean endsWith(Combinator combinator) {
        return !combinators.isEmpty() && outermost() == combinator;
    }

    /** Whether there is no other combinator than -If. */
    boolean isPlain() {
        return combinators.stream().allMatch(Combinator.IF::equals);
    }

    /** Whether the result is one of the first argument's values, and so has its very type. */
    boolean picksAValue() {
        return isPlain() && Picking.definitions().stream().map(Definition::name).anyMatch(base.name()::equals);
    }

    Combinator outermost() {
        return combinators.get(combinators.size() - 1);
    }

    /** The name without its outermost combinator. */
    AggregateName inner() {
        return new AggregateName(base, combinators.subList(0, combinators.size() - 1));
    }

    @Override
    public String toString() {
        return base.name() + combinators.stream().map(Combinator::suffix).collect(Collectors.joining());
    }
}
