package dev.tenon;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LayeringTest {
    /** From the top. Packages on one line do not know of each other. */
    private static final List<List<String>> LAYERS = List.of(
            List.of("cli"),
            List.of("api"),
            List.of("session"),
            List.of("yarn", "local"),
            List.of("report"),
            List.of("coordinator"),
            List.of("task"),
            List.of("planner"),
            List.of("sql"),
            List.of("catalog"),
            List.of("operator"),
            List.of("plan"),
            List.of("storage"),
            List.of("bridge"),
            List.of("fs"),
            List.of("function"),
            List.of("expression"),
            List.of("value"),
            List.of("vector"),
            List.of("common"));

    private static final int MOST_FILES = 25;

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.tenon");

    @Test
    void eachPackageUsesOnlyThoseBelowIt() {
        List<String> violations = CLASSES.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> use.getTargetClass().getPackageName().startsWith("dev.tenon."))
                .filter(use -> !room(use.getOriginClass()).equals(room(use.getTargetClass())))
                .filter(use -> layer(use.getOriginClass()) >= layer(use.getTargetClass()))
                .map(Dependency::getDescription)
                .toList();
        assertThat(violations).isEmpty();
    }

    @Test
    void noPackagesUseEachOtherInACircle() {
        slices().matching("dev.tenon.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void noPackageIsAHeap() {
        Map<String, Long> files = CLASSES.stream()
                .filter(type -> type.isTopLevelClass()
                        && !type.isArray()
                        && !type.getSimpleName().equals("package-info"))
                .collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting()));
        assertThat(files).allSatisfy((name, count) -> assertThat(count).as(name).isLessThanOrEqualTo(MOST_FILES));
    }

    @Test
    void theApiShowsOnlyWhatItsManualPromises() {
        assertThat(CLASSES.getPackage("dev.tenon.api").getClasses())
                .filteredOn(type -> type.isTopLevelClass()
                        && !type.isArray()
                        && !type.getSimpleName().equals("package-info"))
                .filteredOn(type -> !type.getSimpleName().equals("ListenerAdapter"))
                .extracting(JavaClass::getSimpleName)
                .containsExactlyInAnyOrder("Tenon", "Listener", "Row", "Progress", "Mode");
    }

    @Test
    void everyPackageSaysWhatItIsFor() {
        Set<String> undescribed = new TreeSet<>();
        for (JavaClass type : CLASSES) {
            String folder =
                    (type.getPackageName().equals("dev.tenon.bridge.hive") ? "src/hive/java/" : "src/main/java/")
                            + type.getPackageName().replace('.', '/');
            if (!type.getPackageName().equals("dev.tenon.sql.grammar")
                    && !Files.exists(java.nio.file.Path.of(folder, "package-info.java"))) {
                undescribed.add(type.getPackageName());
            }
        }
        assertThat(undescribed).isEmpty();
    }

    @Test
    void onlyTheYarnPackageKnowsYarn() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.tenon.yarn..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.hadoop.yarn..")
                .check(CLASSES);
    }

    @Test
    void planningAndCoordinationUseNoFilesThreadsOrClock() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.tenon.coordinator..", "dev.tenon.planner..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.apache.hadoop..",
                        "java.io..",
                        "java.nio.file..",
                        "java.net..",
                        "java.util.concurrent..",
                        "java.time..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Thread.class, System.class)
                .check(CLASSES);
    }

    @Test
    void onlyAProgramsOwnEntryPointEndsTheJvm() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "dev.tenon.cli..",
                        "dev.tenon.yarn.launch..",
                        "dev.tenon.yarn.master..",
                        "dev.tenon.yarn.worker..")
                .should()
                .callMethod(System.class, "exit", int.class)
                .orShould()
                .callMethod(Runtime.class, "exit", int.class)
                .orShould()
                .callMethod(Runtime.class, "halt", int.class)
                .check(CLASSES);
    }

    private static String room(JavaClass type) {
        return type.getPackageName().split("\\.", -1)[2];
    }

    private static int layer(JavaClass type) {
        return IntStream.range(0, LAYERS.size())
                .filter(layer -> LAYERS.get(layer).contains(room(type)))
                .findFirst()
                .orElseThrow(() -> new AssertionError(type.getName() + " is in no layer"));
    }
}
