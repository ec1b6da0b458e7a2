package io.mvwatch.engine.function.standard;

import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.FunctionRegistry;
import io.mvwatch.engine.function.array.ArraySets;
import io.mvwatch.engine.function.array.Constructors;
import io.mvwatch.engine.function.array.HigherOrder;
import io.mvwatch.engine.function.array.Lookups;
import io.mvwatch.engine.function.array.MapFunctions;
import io.mvwatch.engine.function.array.Rearrangements;
import io.mvwatch.engine.function.conditional.ConditionalFunctions;
import io.mvwatch.engine.function.conversion.CastFunctions;
import io.mvwatch.engine.function.conversion.ConversionFunctions;
import io.mvwatch.engine.function.conversion.ReinterpretFunctions;
import io.mvwatch.engine.function.encoding.EncodingFunctions;
import io.mvwatch.engine.function.encoding.HashFunctions;
import io.mvwatch.engine.function.json.JsonFunctions;
import io.mvwatch.engine.function.json.JsonPathFunctions;
import io.mvwatch.engine.function.json.ObjectFunctions;
import io.mvwatch.engine.function.json.SimpleJsonFunctions;
import io.mvwatch.engine.function.math.BitFunctions;
import io.mvwatch.engine.function.math.MathFunctions;
import io.mvwatch.engine.function.math.RandomFunctions;
import io.mvwatch.engine.function.math.RoundingFunctions;
import io.mvwatch.engine.function.operator.Arithmetic;
import io.mvwatch.engine.function.operator.Comparisons;
import io.mvwatch.engine.function.operator.Logic;
import io.mvwatch.engine.function.state.StateFunctions;
import io.mvwatch.engine.function.string.RegexFunctions;
import io.mvwatch.engine.function.string.SearchFunctions;
import io.mvwatch.engine.function.string.SearchVariants;
import io.mvwatch.engine.function.string.StringFunctions;
import io.mvwatch.engine.function.string.SubstringFunctions;
import io.mvwatch.engine.function.string.WordFunctions;
import io.mvwatch.engine.function.system.MiscellaneousFunctions;
import io.mvwatch.engine.function.time.ClockFunctions;
import io.mvwatch.engine.function.time.DifferenceFunctions;
import io.mvwatch.engine.function.time.FormatFunctions;
import io.mvwatch.engine.function.time.ParseFunctions;
import io.mvwatch.engine.function.time.PartFunctions;
import io.mvwatch.engine.function.time.ShiftFunctions;
import io.mvwatch.engine.function.time.StartFunctions;
import io.mvwatch.engine.function.web.AddressFunctions;
import io.mvwatch.engine.function.web.UrlFunctions;
import io.mvwatch.engine.function.web.UuidFunctions;
import java.util.ArrayList;
import java.util.List;

/** Every scalar function that the engine has. */
public final class StandardFunctions {
    public static final FunctionRegistry REGISTRY = new FunctionRegistry(families());

    private StandardFunctions() {}

    private static List<Family> families() {
        List<Family> families = new ArrayList<>();
        families.add(Family.of("Arithmetic", Arithmetic::declare));
        families.add(Family.of("Comparison", Comparisons::declare));
        families.add(Family.of("Logic", Logic::declare));
        families.add(Family.of("Conditionals", ConditionalFunctions::declare));
        families.add(Family.of("Casts", CastFunctions::declare));
        families.add(Family.of("Conversions", ConversionFunctions::declare));
        families.add(Family.of("Reinterpretation", ReinterpretFunctions::declare));
        families.add(Family.of("Parts of dates", PartFunctions::declare));
        families.add(Family.of("Rounding of dates", StartFunctions::declare));
        families.add(Family.of("Date arithmetic", ShiftFunctions::declare));
        families.add(Family.of("Date differences", DifferenceFunctions::declare));
        families.add(Family.of("Clock and timestamps", ClockFunctions::declare));
        families.add(Family.of("Date formatting", FormatFunctions::declare));
        families.add(Family.of("Mathematics", MathFunctions::declare));
        families.add(Family.of("Rounding", RoundingFunctions::declare));
        families.add(Family.of("Bits", BitFunctions::declare));
        families.add(Family.of("Random numbers", RandomFunctions::declare));
        families.add(Family.of("Strings", StringFunctions::declare));
        families.add(Family.of("Parts of strings", SubstringFunctions::declare));
        families.add(Family.of("Searching strings", SearchFunctions::declare));
        families.add(Family.of("Strings", WordFunctions::declare));
        families.add(Family.of("Date formatting", ParseFunctions::declare));
        families.add(Family.of("Searching strings", SearchVariants::declare));
        families.add(Family.of("Regular expressions", RegexFunctions::declare));
        families.add(Family.of("Making arrays and tuples", Constructors::declare));
        families.add(Family.of("Searching arrays and maps", Lookups::declare));
        families.add(Family.of("Rearranging arrays", Rearrangements::declare));
        families.add(Family.of("Lambdas over arrays", HigherOrder::declare));
        families.add(Family.of("Arrays as sets and vectors", ArraySets::declare));
        families.add(Family.of("Maps", MapFunctions::declare));
        families.add(Family.of("Hashes", HashFunctions::declare));
        families.add(Family.of("Encodings", EncodingFunctions::declare));
        families.add(Family.of("Aggregates within a row", StateFunctions::declare));
        families.add(Family.of("JSON", JsonFunctions::declare));
        families.add(Family.of("JSON", JsonPathFunctions::declare));
        families.add(Family.of("JSON", SimpleJsonFunctions::declare));
        families.add(Family.of("JSON, Dynamic and Variant values", ObjectFunctions::declare));
        families.add(Family.of("URLs", UrlFunctions::declare));
        families.add(Family.of("IP addresses", AddressFunctions::declare));
        families.add(Family.of("UUIDs", UuidFunctions::declare));
        families.add(Family.of("Miscellaneous", MiscellaneousFunctions::declare));
        return families;
    }
}
