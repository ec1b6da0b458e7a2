package io.mvwatch.agent;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.mvwatch.checks.finding.Status;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChecksLayersTest {
    private static final String CHECKS = "io.mvwatch.checks.";
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.mvwatch.checks");

    /** Lowest first. A package may use only those before it. */
    private static final List<String> ORDER = List.of(
            "finding",
            "report",
            "sql",
            "analysis",
            "clickhouse",
            "catalog",
            "compare.plan",
            "compare.query",
            "compare.parts",
            "compare.retention",
            "compare.recheck",
            "compare.sampling",
            "compare.run",
            "check",
            "check.definition",
            "check.data",
            "check.incremental",
            "check.refresh",
            "check.kafka",
            "check.system",
            "offline",
            "audit");

    @Test
    void dataFlowsOneWay() {
        assertThat(CLASSES.stream()
                        .filter(type -> !type.getSimpleName().equals("package-info"))
                        .map(type -> type.getPackageName().substring(CHECKS.length()))
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(ORDER);
        for (int layer = 0; layer < ORDER.size() - 1; layer++) {
            noClasses()
                    .that()
                    .resideInAPackage(CHECKS + ORDER.get(layer))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(
                            ORDER.stream().skip(layer + 1L).map(CHECKS::concat).toArray(String[]::new))
                    .check(CLASSES);
        }
    }

    @Test
    void onlyTheStatusPolicyCallsAViewHealthy() {
        noClasses()
                .that()
                .resideOutsideOfPackages(CHECKS + "finding", CHECKS + "report")
                .should()
                .accessField(Status.class, "HEALTHY")
                .check(CLASSES);
    }
}
