package io.mvwatch.sandbox.testing;

import static org.junit.jupiter.api.Assumptions.abort;

import io.mvwatch.sandbox.ClickHouse;
import io.mvwatch.sandbox.Sandbox;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives tests, their constructors and their lifecycle methods a real ClickHouse, by the type of the parameter.
 *
 * <ul>
 *   <li>{@link ClickHouse}: the server at {@code MVWATCH_TEST_URL} if that is set, else the JVM's one sandbox.
 *   <li>{@link TestDatabase}: a fresh database on it, dropped after the test (in {@code @BeforeAll}: the class).
 *   <li>{@link Sandbox}: the JVM's one sandbox. The test is skipped when {@code MVWATCH_TEST_URL} is set.
 * </ul>
 */
public final class SandboxExtension implements ParameterResolver {
    private static final Set<Class<?>> PROVIDED = Set.of(ClickHouse.class, TestDatabase.class, Sandbox.class);

    private static @Nullable ClickHouse shared;

    /** The server that all tests share; it starts on first use and ends with the JVM. */
    public static synchronized ClickHouse shared() {
        if (shared == null) {
            String url = System.getenv("MVWATCH_TEST_URL");
            shared = url == null || url.isEmpty() ? Sandbox.start() : ClickHouse.at(url);
        }
        return shared;
    }

    @Override
    public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext rootContext) {
        return ExtensionContextScope.TEST_METHOD;
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return PROVIDED.contains(parameter.getParameter().getType());
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        if (type == TestDatabase.class) {
            return context.getStore(ExtensionContext.Namespace.create(SandboxExtension.class))
                    .getOrComputeIfAbsent(context.getUniqueId(), test -> TestDatabase.create());
        }
        return type.isInstance(shared()) ? shared() : abort("This test needs the sandbox, not MVWATCH_TEST_URL");
    }
}
