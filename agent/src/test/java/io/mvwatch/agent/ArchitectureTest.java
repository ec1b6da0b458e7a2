package io.mvwatch.agent;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.mvwatch.agent.cli.Main;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.mvwatch");

    @Test
    void modulesDependOneWay() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("engine")
                .definedBy("io.mvwatch.engine..")
                .layer("checks")
                .definedBy("io.mvwatch.checks..")
                .layer("migrations")
                .definedBy("io.mvwatch.migrations..")
                .layer("repair")
                .definedBy("io.mvwatch.repair..")
                .layer("alerting")
                .definedBy("io.mvwatch.alerting..")
                .layer("web")
                .definedBy("io.mvwatch.web..")
                .layer("agent")
                .definedBy("io.mvwatch.agent..")
                .layer("sandbox")
                .definedBy("io.mvwatch.sandbox..")
                .whereLayer("engine")
                .mayNotAccessAnyLayer()
                .whereLayer("sandbox")
                .mayNotAccessAnyLayer()
                .whereLayer("checks")
                .mayOnlyAccessLayers("engine")
                .whereLayer("migrations")
                .mayOnlyAccessLayers("checks", "engine")
                .whereLayer("repair")
                .mayOnlyAccessLayers("checks", "engine")
                .whereLayer("alerting")
                .mayOnlyAccessLayers("checks", "engine")
                .whereLayer("web")
                .mayOnlyAccessLayers("alerting", "checks", "engine")
                .whereLayer("agent")
                .mayNotBeAccessedByAnyLayer()
                .check(PRODUCT);
    }

    @Test
    void packagesHaveNoCycles() {
        // The classes that jOOQ generates are not ours to arrange.
        slices().matching("io.mvwatch.(**)")
                .should()
                .beFreeOfCycles()
                .check(PRODUCT.that(resideOutsideOfPackage("io.mvwatch.alerting.schema..")));
    }

    @Test
    void packagesAreNamedForWhatTheyDo() {
        noClasses()
                .should()
                .resideInAnyPackage("..util..", "..model..", "..impl..")
                .check(PRODUCT);
    }

    @Test
    void theEngineKnowsNoNetwork() {
        noClasses()
                .that()
                .resideInAPackage("io.mvwatch.engine..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.net\\.(http\\..*|.*Socket.*|URL|URLConnection)|java\\.sql\\..*|com\\.clickhouse\\..*")
                .check(PRODUCT);
    }

    @Test
    void onlyTheRepairCommandReachesTheWritingConnection() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.mvwatch.repair.run")
                .and()
                .haveNameNotMatching(".*\\.RepairCommand(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.mvwatch.repair.run")
                .check(PRODUCT);
        assertThat(PRODUCT.get(Main.class.getPackageName() + ".RepairCommand").getDirectDependenciesToSelf())
                .extracting(dependency -> dependency.getOriginClass().getSimpleName())
                .isSubsetOf("AllCommands", "RepairCommand");
    }

    @Test
    void onlyTheTwoConnectionsTalkToClickHouse() {
        noClasses()
                .that()
                .resideOutsideOfPackages("io.mvwatch.checks.clickhouse", "io.mvwatch.sandbox..")
                .and()
                .doNotHaveFullyQualifiedName("io.mvwatch.repair.run.WritingConnection")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("com.clickhouse..")
                .check(PRODUCT);
    }
}
