package io.mvwatch.engine.function.string;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.StringColumnBuilder;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** LIKE and regular expressions, in RE2's syntax as in ClickHouse. */
public final class RegexFunctions {
    private RegexFunctions() {}

    public static void declare(Family family) {
        family.add("like", call -> test(call, pattern -> LikePattern.compile(pattern, false)));
        family.add(
                "notLike",
                call -> test(
                        call, pattern -> LikePattern.compile(pattern, false).negate()));
        family.add("ilike", call -> test(call, pattern -> LikePattern.compile(pattern, true)));
        family.add(
                "notILike",
                call -> test(call, pattern -> LikePattern.compile(pattern, true).negate()));
        family.add("match", call -> test(call, RegexFunctions::finder)).alias("REGEXP_MATCHES");
        family.add("multiMatchAny", RegexFunctions::matchAny);
        family.add("extract", call -> {
            Texts.require(call, "ss");
            return extract(constant(call, 1), Math.min(1, constant(call, 1).groupCount()));
        });
        family.add("regexpExtract", RegexFunctions::regexpExtract)
                .alias("REGEXP_EXTRACT")
                .with(Trait.CASE_INSENSITIVE);
        family.add("extractAll", RegexFunctions::extractAll);
        family.add("extractAllGroupsVertical", call -> extractAllGroups(call, true))
                .alias("extractAllGroups");
        family.add("extractAllGroupsHorizontal", call -> extractAllGroups(call, false));
        family.add("extractGroups", RegexFunctions::extractGroups);
        family.add("replaceRegexpOne", call -> replace(call, false));
        family.add("replaceRegexpAll", call -> replace(call, true))
                .alias("REGEXP_REPLACE")
                .with(Trait.CASE_INSENSITIVE);
        family.add("splitByRegexp", RegexFunctions::split);
    }

    /** A dot matches a line break too. The Java port lacks a few of RE2's forms, so a failure is not a refusal. */
    static Pattern compile(String expression) {
        try {
            return Pattern.compile(expression, Pattern.DOTALL);
        } catch (PatternSyntaxException e) {
            throw new UnsupportedException("the regular expression '" + expression + "' (" + e.getDescription() + ")");
        }
    }

    private static Pattern constant(Call call, int index) {
        return compile(Texts.decode(Texts.constant(call, index)));
    }

    private static Predicate<Bytes> finder(Bytes expression) {
        Pattern pattern = compile(Texts.decode(expression));
        return text -> pattern.matcher(Texts.decode(text)).find();
    }

    private static Bound test(Call call, Function<Bytes, Predicate<Bytes>> compiler) {
        Texts.require(call, "ts");
        if (call.isConstant(1)) {
            Predicate<Bytes> test = compiler.apply(Texts.constant(call, 1));
            return Kernels.stringToLong(Types.UINT8, text -> test.test(text) ? 1 : 0);
        }
        return new Bound(Types.UINT8, arguments -> {
            Map<Bytes, Predicate<Bytes>> compiled = new HashMap<>();
            return Texts.measuring(
                            Types.UINT8,
                            (given, row) -> compiled.computeIfAbsent(Texts.bytes(given, 1, row), compiler)
                                            .test(Texts.bytes(given, 0, row))
                                    ? 1
                                    : 0)
                    .kernel()
                    .apply(arguments);
        });
    }

    private static Bound matchAny(Call call) {
        if (!call.types().equals(List.of(Types.STRING, new ArrayType(Types.STRING))) || !call.isConstant(1)) {
            throw call.unsupported();
        }
        Column patterns = ((ArrayColumn) call.constant(1)).elements();
        Predicate<Bytes> any = IntStream.range(0, patterns.size())
                .mapToObj(index -> finder(patterns.getBytes(index)))
                .reduce(text -> false, Predicate::or);
        return Kernels.stringToLong(Types.UINT8, text -> any.test(text) ? 1 : 0);
    }

    private static String group(Matcher matcher, int group) {
        return Objects.requireNonNullElse(matcher.group(group), "");
    }

    private static Bound extract(Pattern pattern, int group) {
        return Kernels.stringToString(Types.STRING, (text, output) -> {
            Matcher matcher = pattern.matcher(Texts.decode(text));
            output.write(matcher.find() ? group(matcher, group) : "");
        });
    }

    private static Bound regexpExtract(Call call) {
        Texts.require(call, "ss|i");
        Pattern pattern = constant(call, 1);
        long group = call.count() == 2 ? 1 : call.isConstant(2) ? call.constantLong(2) : -1;
        if (group < 0 || group > pattern.groupCount()) {
            throw call.unsupported();
        }
        return extract(pattern, (int) group);
    }

    /** ClickHouse goes on with the rest of the text as if it were a new one, and each function treats an empty match in its own way. */
    private static Pattern repeatable(Call call, int index) {
        Pattern pattern = constant(call, index);
        if (pattern.matcher("").find() || pattern.pattern().replace("[^", "").matches("(?s).*(\\^|\\\\[AbB]).*")) {
            throw new UnsupportedException(call.name() + " with a pattern that is anchored or matches nothing");
        }
        return pattern;
    }

    private static Bound extractAll(Call call) {
        Texts.require(call, "ss");
        Pattern pattern = constant(call, 1);
        if (pattern.matcher("").find()) {
            throw new UnsupportedException("extractAll with a pattern that matches nothing");
        }

        return Texts.splitting(0, (text, pieces) -> {
            Matcher matcher = pattern.matcher(Texts.decode(text));
            while (matcher.find()) {
                if (matcher.start() == matcher.end()) {
                    throw new UnsupportedException("an empty match in extractAll");
                }
                pieces.accept(Bytes.of(group(matcher, Math.min(1, pattern.groupCount()))));
            }
        });
    }

    /** For each match its groups, or for each group its matches. */
    private static Bound extractAllGroups(Call call, boolean byMatch) {
        Texts.require(call, "ss");
        Pattern pattern = repeatable(call, 1);
        if (pattern.groupCount() == 0) {
            throw call.refuse("needs a pattern with groups");
        }
        return Kernels.perRow(new ArrayType(new ArrayType(Types.STRING)), (arguments, row, output) -> {
            List<List<Bytes>> matches = new ArrayList<>();
            Matcher matcher = pattern.matcher(Texts.decode(Texts.bytes(arguments, 0, row)));
            while (matcher.find()) {
                matches.add(IntStream.rangeClosed(1, pattern.groupCount())
                        .mapToObj(index -> Bytes.of(group(matcher, index)))
                        .toList());
            }
            output.appendValue(
                    byMatch
                            ? matches
                            : IntStream.range(0, pattern.groupCount())
                                    .mapToObj(index -> matches.stream()
                                            .map(match -> match.get(index))
                                            .toList())
                                    .toList());
        });
    }

    private static Bound extractGroups(Call call) {
        Texts.require(call, "ss");
        Pattern pattern = constant(call, 1);
        if (pattern.groupCount() == 0) {
            throw call.refuse("needs a pattern with groups");
        }
        return Texts.splitting(0, (text, pieces) -> {
            Matcher matcher = pattern.matcher(Texts.decode(text));
            if (matcher.find()) {
                IntStream.rangeClosed(1, pattern.groupCount())
                        .forEach(group -> pieces.accept(Bytes.of(group(matcher, group))));
            }
        });
    }

    private static Bound split(Call call) {
        Texts.require(call, "ss");
        Pattern pattern = repeatable(call, 0);
        return Texts.splitting(1, (given, pieces) -> {
            String text = Texts.decode(given);
            Matcher matcher = pattern.matcher(text);
            int position = 0;
            while (matcher.find()) {
                pieces.accept(Bytes.of(text.substring(position, matcher.start())));
                position = matcher.end();
            }
            pieces.accept(Bytes.of(text.substring(position)));
        });
    }

    private static Bound replace(Call call, boolean all) {
        Texts.require(call, "sss");
        Pattern pattern = constant(call, 1);
        Bytes replacement = Texts.constant(call, 2);
        return Kernels.stringToString(Types.STRING, (given, output) -> {
            String text = Texts.decode(given);
            Matcher matcher = pattern.matcher(text);
            int position = 0;
            boolean more = true;
            while (more && matcher.find()) {
                if (matcher.start() == matcher.end() && (text.isEmpty() || text.length() < given.length())) {
                    throw new UnsupportedException(
                            call.name() + " of an empty match in a text that is empty or not ASCII");
                }
                output.write(text.substring(position, matcher.start()));
                substitute(replacement, matcher, output);
                position = matcher.end();
                more = all;
            }
            output.write(text.substring(position));
        });
    }

    private static void substitute(Bytes replacement, Matcher matcher, StringColumnBuilder output) {
        int position = 0;
        while (position < replacement.length()) {
            int next = replacement.at(position++);
            int escaped = next == '\\' && position < replacement.length() ? replacement.at(position++) : -1;
            if (next != '\\' || escaped == '\\') {
                output.write(next);
            } else if (escaped >= '0' && escaped <= '0' + Math.min(9, matcher.groupCount())) {
                output.write(group(matcher, escaped - '0'));
            } else {
                throw new UnsupportedException("the replacement '" + replacement + "'");
            }
        }
    }
}
