package io.mvwatch.engine.function.array;

import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.TupleColumn;
import io.mvwatch.engine.function.Argument;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Functions of maps, which are held as arrays of key-value tuples. */
public final class MapFunctions {
    private MapFunctions() {}

    public static void declare(Family family) {
        family.add("map", MapFunctions::map).with(Trait.SEES_NULLS, Trait.SEES_LOW_CARDINALITY);
        family.add("mapFromArrays", MapFunctions::fromArrays).alias("MAP_FROM_ARRAYS");
        family.add("mapKeys", call -> side(call, 0));
        family.add("mapValues", call -> side(call, 1));
        family.add("mapConcat", call -> {
            call.require(0, MapType.class::isInstance);
            return Rearrangements.concat(call);
        });
        family.add(
                "mapContainsKeyLike",
                call -> withKeysLike(
                        call,
                        Types.UINT8,
                        (maps, matches) -> Shapes.longsPerRow(
                                maps.size(),
                                row -> IntStream.range(maps.start(row), maps.end(row))
                                                .anyMatch(position -> matches[position])
                                        ? 1
                                        : 0)));
        family.add(
                "mapExtractKeyLike",
                call -> withKeysLike(
                        call,
                        call.type(0),
                        (maps, matches) -> Picks.collect(
                                Types.elementOf(call.type(0)),
                                maps.elements(),
                                maps.size(),
                                (row, picks) -> IntStream.range(maps.start(row), maps.end(row))
                                        .filter(position -> matches[position])
                                        .forEach(picks::add))));
        family.add("mapUpdate", MapFunctions::update);
        family.add(
                        "mapFilter",
                        call -> new Bound(
                                call.type(1), onEntries(call, "arrayFilter").kernel()))
                .with(Trait.HIGHER_ORDER);
        family.add("mapExists", call -> onEntries(call, "arrayExists")).with(Trait.HIGHER_ORDER);
        family.add("mapAll", call -> onEntries(call, "arrayAll")).with(Trait.HIGHER_ORDER);
        family.add("mapApply", MapFunctions::apply).with(Trait.HIGHER_ORDER);
        family.add(
                        "mapSort",
                        call -> new Bound(
                                call.type(call.isLambda(0) ? 1 : 0),
                                onEntries(call, "arraySort").kernel()))
                .with(Trait.HIGHER_ORDER);
    }

    private static Bound map(Call call) {
        if (call.count() % 2 != 0) {
            throw call.refuse("needs an even number of arguments");
        }
        Bound keys = Constructors.array(
                call, IntStream.range(0, call.count() / 2).map(pair -> 2 * pair).toArray());
        Bound values = Constructors.array(
                call,
                IntStream.range(0, call.count() / 2).map(pair -> 2 * pair + 1).toArray());
        Bound zip = call.bind("arrayZip", keys.type(), values.type());
        return new Bound(
                mapType(call, Types.elementOf(keys.type()), Types.elementOf(values.type())),
                arguments -> zip.apply(
                        keys.kernel().apply(arguments), values.kernel().apply(arguments)));
    }

    private static MapType mapType(Call call, DataType key, DataType value) {
        if (key.isNullable()) {
            throw call.unsupported();
        }
        return new MapType(key, value);
    }

    private static Bound fromArrays(Call call) {
        if (call.count() != 2 || !call.types().stream().allMatch(ArrayType.class::isInstance)) {
            throw call.unsupported();
        }
        return new Bound(
                mapType(call, Shapes.element(call, 0), Shapes.element(call, 1)),
                call.bind("arrayZip", call.type(0), call.type(1)).kernel());
    }

    private static Bound side(Call call, int side) {
        call.requireCount(1);
        MapType type = call.type(0, MapType.class);
        return new Bound(
                new ArrayType(side == 0 ? type.key() : type.value()),
                arguments -> new ArrayColumn(
                        ((TupleColumn) arguments.arrays(0).elements()).element(side),
                        arguments.arrays(0).offsets()));
    }

    /** The entries of the first map whose keys the second lacks, then all of the second. */
    private static Bound update(Call call) {
        call.requireCount(2);
        MapType type = call.type(0, MapType.class);
        if (!type.equals(call.type(1))) {
            throw call.unsupported();
        }
        Bound concat = Rearrangements.concat(call);
        return new Bound(type, arguments -> {
            ArrayColumn old = arguments.arrays(0);
            ArrayColumn added = arguments.arrays(1);
            Column oldKeys = ((TupleColumn) old.elements()).element(0);
            Column addedKeys = ((TupleColumn) added.elements()).element(0);
            return concat.apply(
                    Picks.collect(
                            Types.elementOf(type),
                            old.elements(),
                            old.size(),
                            (row, picks) -> IntStream.range(old.start(row), old.end(row))
                                    .filter(position -> IntStream.range(added.start(row), added.end(row))
                                            .noneMatch(other -> oldKeys.same(position, addedKeys, other)))
                                    .forEach(picks::add)),
                    added);
        });
    }

    private static Bound withKeysLike(Call call, DataType result, BiFunction<ArrayColumn, boolean[], Column> body) {
        call.requireCount(2);
        if (call.type(0, MapType.class).key() != Types.STRING) {
            throw call.unsupported();
        }
        Bound like = call.bind("like", List.of(Argument.of(Types.STRING), call.argument(1)));
        return new Bound(result, arguments -> {
            ArrayColumn maps = arguments.arrays(0);
            return body.apply(
                    maps,
                    Columns.truth(like.apply(
                            ((TupleColumn) maps.elements()).element(0),
                            arguments.encoded(1).take(maps.ownerRows()))));
        });
    }

    private static Bound apply(Call call) {
        Bound mapped = onEntries(call, "arrayMap");
        if (!(Types.elementOf(mapped.type()) instanceof TupleType entry)
                || entry.elements().size() != 2) {
            throw call.refuse("needs a lambda that gives a key and a value");
        }
        return new Bound(mapType(call, entry.elements().get(0), entry.elements().get(1)), mapped.kernel());
    }

    /** An array function of the map's entries, with the same lambda if there is one. */
    private static Bound onEntries(Call call, String function) {
        call.requireCount(1, 2);
        Argument entries =
                Argument.of(call.type(call.count() - 1, MapType.class).entries());
        return call.bind(function, call.count() == 1 ? List.of(entries) : List.of(call.argument(0), entries));
    }
}
