package io.mvwatch.engine.analysis;

import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.SyntaxException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.json.ObjectParts;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.term.Operation;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.term.TermFactory;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.JsonType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.TypeResolver;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The subcolumns of JSON, Dynamic and Variant values, and of arrays of them: {@code json.a.b.:Int64}, {@code json.^a}, {@code dynamic.String}. */
record ObjectSubcolumns(TermFactory terms) {
    /** A subcolumn, and how many names of the path led to it. */
    record Step(Term term, int names) {}

    /** The first subcolumn on a path into a term whose innermost element is {@code object}. */
    Optional<Step> step(Term whole, DataType object, List<String> path) {
        if (!(object.unwrapped() instanceof JsonType json)) {
            return typeNamed(unmarked(path.get(0)))
                    .flatMap(type -> ObjectParts.ofType(object.unwrapped(), type))
                    .map(part -> new Step(apply(whole, path.subList(0, 1), part), 1));
        }
        int end = IntStream.range(0, path.size())
                .filter(index -> path.get(index).startsWith(":`"))
                .findFirst()
                .orElse(path.size());
        if (end == 0 || path.get(0).startsWith("@`")) {
            throw new UnsupportedException("the subcolumn " + path.get(0) + " of JSON");
        } else if (path.get(0).startsWith("^`")) {
            return Optional.of(new Step(
                    apply(whole, path.subList(0, end), ObjectParts.subobject(object, joined(path, end))), end));
        }
        int typed = IntStream.iterate(end, names -> names > 0, names -> names - 1)
                .filter(names -> json.typedPaths().containsKey(joined(path, names)))
                .findFirst()
                .orElse(0);
        int names = typed > 0 && (typed == end || hasParts(json.typedPaths().get(joined(path, typed)))) ? typed : end;
        Bound value = ObjectParts.path(object, joined(path, names));
        Term term = apply(whole, path.subList(0, names), value);
        if (names < end || end == path.size() || !value.type().isDynamicOrVariant()) {
            return Optional.of(new Step(term, names));
        }
        // Without parameters, JSON here means the type that objects within this one's arrays have.
        return typeNamed(unmarked(path.get(end))
                        .replaceAll("\\bJSON\\b(?!\\()", json.nested().toString()))
                .flatMap(type -> ObjectParts.ofType(value.type(), type))
                .map(part -> new Step(apply(term, path.subList(end, end + 1), part), end + 1));
    }

    private static boolean hasParts(@Nullable DataType type) {
        return type != null
                && Set.of(Layout.ARRAY, Layout.TUPLE, Layout.OBJECT)
                        .contains(type.unwrapped().layout());
    }

    private Term apply(Term whole, List<String> names, Bound part) {
        Bound lifted = part;
        for (DataType type = whole.type().unwrapped();
                type instanceof ArrayType array;
                type = array.element().unwrapped()) {
            lifted = ObjectParts.ofElements(lifted);
        }
        return terms.intern(
                List.copyOf(names),
                new Operation.Scalar(lifted.kernel(), Operation.Purity.FOLDABLE),
                List.of(whole),
                lifted.type());
    }

    private static String joined(List<String> path, int names) {
        return path.stream().limit(names).map(ObjectSubcolumns::unmarked).collect(Collectors.joining("."));
    }

    private static String unmarked(String name) {
        return name.matches("[:^]`.*`") ? Sql.tableName(name.substring(1)).name() : name;
    }

    private static Optional<DataType> typeNamed(String name) {
        try {
            return Optional.of(TypeResolver.parse(name));
        } catch (ExecutionException | SyntaxException noType) {
            return Optional.empty();
        }
    }
}
