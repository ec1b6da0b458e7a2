package io.mvwatch.engine.function.standard;

import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.IntervalType;
import io.mvwatch.engine.type.Types;
import java.util.List;
import java.util.stream.IntStream;

/** Functions that give, for the arguments that they take here, the result of another. */
final class Synonyms {
    private Synonyms() {}

    static void ofStrings(Family family) {
        family.add(
                "startsWithUTF8",
                call -> same(call, "startsWith", call.types().equals(List.of(Types.STRING, Types.STRING))));
        family.add(
                "endsWithUTF8",
                call -> same(call, "endsWith", call.types().equals(List.of(Types.STRING, Types.STRING))));
    }

    static void ofTimes(Family family) {
        family.add(
                "tumbleStart",
                call -> same(
                        call,
                        "toStartOfInterval",
                        call.count() == 2
                                && call.type(0) instanceof DateTimeType
                                && List.of(IntervalType.SECOND, IntervalType.MINUTE, IntervalType.HOUR)
                                        .contains(call.type(1))));
    }

    private static Bound same(Call call, String function, boolean applies) {
        if (!applies) {
            throw call.unsupported();
        }
        return call.bind(
                function,
                IntStream.range(0, call.count()).mapToObj(call::argument).toList());
    }
}
