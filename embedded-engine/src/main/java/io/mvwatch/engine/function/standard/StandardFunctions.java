package io.mvwatch.engine.function.standard;

import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.FunctionRegistry;
import java.util.ArrayList;
import java.util.List;

/** Every scalar function that the engine has. */
public final class StandardFunctions {
    public static final FunctionRegistry REGISTRY = new FunctionRegistry(families());

    private StandardFunctions() {}

    private static List<Family> families() {
        List<Family> families = new ArrayList<>();
        return families;
    }
}
