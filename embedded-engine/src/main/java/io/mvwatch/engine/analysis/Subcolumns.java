package io.mvwatch.engine.analysis;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.plan.Output;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.term.TermFactory;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The parts of a value that a dotted name reaches, such as {@code map.keys}. */
final class Subcolumns {
    private Subcolumns() {}

    static Optional<Output> find(Output whole, List<String> path, TermFactory terms) {
        if (path.isEmpty()) {
            return Optional.of(whole);
        }
        DataType innermost = innermost(whole.term().type());
        Optional<ObjectSubcolumns.Step> step = innermost.unwrapped().layout() == Layout.OBJECT
                        && !(path.equals(List.of("size0"))
                                && whole.term().type().layout() == Layout.ARRAY)
                ? new ObjectSubcolumns(terms).step(whole.term(), innermost, path)
                : step(whole.term(), path.get(0), terms).map(term -> new ObjectSubcolumns.Step(term, 1));
        return step.flatMap(first -> find(
                new Output(whole.name() + "." + String.join(".", path.subList(0, first.names())), first.term()),
                path.subList(first.names(), path.size()),
                terms));
    }

    /** The element of an array at any depth, or else the type itself. */
    static DataType innermost(DataType type) {
        return type.unwrapped() instanceof ArrayType array ? innermost(array.element()) : type;
    }

    /** The elements of a tuple, named by their names or positions. */
    static List<Output> elements(Term tuple, TermFactory terms) {
        if (!(tuple.type().unwrapped() instanceof TupleType type)) {
            throw new ExecutionException("Expected a Tuple, not " + tuple.type());
        }
        return IntStream.range(0, type.elements().size())
                .mapToObj(i -> new Output(
                        type.names().isEmpty()
                                ? Integer.toString(i + 1)
                                : type.names().get(i),
                        element(tuple, i, terms)))
                .toList();
    }

    private static Optional<Term> step(Term term, String name, TermFactory terms) {
        DataType type = term.type().unwrapped();
        if (name.startsWith(":`") && name.equals(":`" + term.type() + "`")) {
            return Optional.of(term);
        } else if (name.startsWith(":`")) {
            throw new UnsupportedException("the subcolumn " + name + " of a typed path");
        }
        if (innermost(type).unwrapped() instanceof TupleType tuple
                && tuple.names().contains(name)) {
            return Optional.of(element(term, tuple.names().indexOf(name), terms));
        }
        if (type instanceof MapType && name.startsWith("key_")) {
            throw new UnsupportedException("the subcolumn " + name);
        }
        String function = switch (name) {
            case "size0" -> type.layout() == Layout.ARRAY ? "length" : null;
            case "size" -> type == Types.STRING ? "length" : null;
            case "null" -> term.type().isNullable() ? "isNull" : null;
            case "keys" -> type instanceof MapType ? "mapKeys" : null;
            case "values" -> type instanceof MapType ? "mapValues" : null;
            default -> null;
        };
        return Optional.ofNullable(function).map(found -> terms.call(found, term));
    }

    private static Term element(Term tuple, int index, TermFactory terms) {
        return terms.call("tupleElement", tuple, terms.literal(Literal.of(index + 1L)));
    }
}
