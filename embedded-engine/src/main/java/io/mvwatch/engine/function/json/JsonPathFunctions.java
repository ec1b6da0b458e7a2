package io.mvwatch.engine.function.json;

import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.string.Texts;
import io.mvwatch.engine.text.Json;
import io.mvwatch.engine.text.JsonExtraction;
import io.mvwatch.engine.text.JsonText;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The functions of standard SQL, for paths of plain names and positions. */
public final class JsonPathFunctions {
    private static final Pattern STEP = Pattern.compile("\\G(?:\\.([A-Za-z_]\\w*)|\\.\"([\\w .-]+)\"|\\[(\\d{1,9})])");

    private JsonPathFunctions() {}

    public static void declare(Family family) {
        family.add("JSON_EXISTS", call -> follow(call, Types.UINT8, value -> 1L));
        family.add(
                "JSON_QUERY",
                call -> follow(
                        call,
                        Types.STRING,
                        value -> JsonText.print(new Json.Container(false, List.of(), List.of(value)))));
        family.add("JSON_VALUE", call -> {
            JsonExtraction text =
                    JsonExtraction.to(Types.STRING, call.environment().zone());
            return follow(
                    call,
                    Types.STRING,
                    value -> value instanceof Json.Container
                            ? null
                            : value instanceof Json.Null ? JsonText.print(value) : text.from(value));
        });
    }

    private static Bound follow(Call call, DataType result, JsonExtraction extraction) {
        Texts.require(call, "ss");
        String path = Texts.decode(Texts.constant(call, 1));
        if (!path.startsWith("$")
                || !STEP.matcher(path.substring(1)).replaceAll("").isEmpty()) {
            throw new UnsupportedException("the JSON path " + path);
        }
        List<MatchResult> steps = STEP.matcher(path.substring(1)).results().toList();
        return Kernels.perRow(result, (arguments, row, output) -> {
            Json value = JsonText.parse(Texts.bytes(arguments, 0, row));
            for (MatchResult step : steps) {
                value = value instanceof Json.Container container ? enter(container, step) : null;
            }
            output.appendValue(value == null ? null : extraction.from(value));
        });
    }

    private static @Nullable Json enter(Json.Container container, MatchResult step) {
        if (step.group(3) == null) {
            return container.member(step.group(step.group(1) == null ? 2 : 1));
        }
        return container.isObject() ? null : container.item(Long.parseLong(step.group(3)) + 1);
    }
}
