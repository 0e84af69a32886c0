package dev.tenon.engine;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The join queries of Apache Hive's own tests, over text tables. */
@EnabledIfSystemProperty(named = "tenon.corpus", matches = ".+", disabledReason = "needs -Dtenon.corpus")
class HiveGoldenTest {
    @ParameterizedTest
    @CsvSource({"tables.hql,cases", "tables.hql,more-cases", "tables-bucketed.hql,cases"})
    void casesGiveHivesRows(String definitions, String folder) throws IOException {
        Path root = Path.of(System.getProperty("tenon.corpus"), "hive-golden").toAbsolutePath();
        org.junit.jupiter.api.Assertions.assertAll(
                SqlCases.tests(root.resolve(definitions), root.resolve("data"), root.resolve(folder), 4)
                        .map(DynamicTest::getExecutable));
    }
}
