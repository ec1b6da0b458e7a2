package io.mvwatch.engine.differential;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs every case file, or with {@code -Dcases=PATTERN} those whose path matches. */
class CaseFilesTest {
    @TestFactory
    Stream<DynamicTest> engineAgreesWithClickHouse() throws Exception {
        return CaseFile.matching(System.getProperty("cases", "")).stream()
                .map(file ->
                        DynamicTest.dynamicTest(file.name(), () -> Differential.assertSameAsClickHouse(file.cases())));
    }
}
