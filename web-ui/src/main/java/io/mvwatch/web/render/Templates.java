package io.mvwatch.web.render;

import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import org.thymeleaf.TemplateEngine;
import org.thymeleaf.context.Context;
import org.thymeleaf.templateresolver.ClassLoaderTemplateResolver;

/** Renders a template, which finds its content in {@code page}, its surroundings in {@code frame} and helpers in {@code say}. */
public final class Templates {
    private static final TemplateEngine ENGINE = engine();

    private Templates() {}

    public static String render(String template, Object page, Object frame, Instant now) {
        return ENGINE.process(
                template, new Context(Locale.ROOT, Map.of("page", page, "frame", frame, "say", new Wording(now))));
    }

    private static TemplateEngine engine() {
        ClassLoaderTemplateResolver resolver = new ClassLoaderTemplateResolver(Templates.class.getClassLoader());
        resolver.setPrefix("io/mvwatch/web/templates/");
        resolver.setSuffix(".html");
        resolver.setCharacterEncoding("UTF-8");
        TemplateEngine engine = new TemplateEngine();
        engine.setTemplateResolver(resolver);
        return engine;
    }
}
