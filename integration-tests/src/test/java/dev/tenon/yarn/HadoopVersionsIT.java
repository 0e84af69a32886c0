package dev.tenon.yarn;

import static dev.tenon.cluster.Hosts.Daemon.NAME_NODE;
import static dev.tenon.cluster.Hosts.Daemon.RESOURCE_MANAGER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import dev.tenon.cluster.Hosts;
import dev.tenon.cluster.Network;
import dev.tenon.cluster.Patience;
import dev.tenon.cluster.Release;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;

/** The tarballs on real daemons of each Hadoop release, with stock settings, and on each Java. */
class HadoopVersionsIT {
    private static final String TWO_WORKERS = "tenon.containers.max=2";
    private static final String USER = System.getProperty("user.name");

    private static Path java(int release) {
        String home = release == Runtime.version().feature()
                ? System.getProperty("java.home")
                : System.getProperty("tenon.test.java" + release);
        assumeTrue(home != null, "Name the home of a Java " + release + " in -Dtenon.test.java" + release);
        return Path.of(home);
    }

    private static Hosts hosts(Release release) throws Exception {
        return new Hosts(release.version(), release, List.of("node1", "node2"), false);
    }

    private static void assertUndisturbed(SkewedJoin join) throws Exception {
        try (join) {
            JsonObject statement = join.finish();
            assertThat(statement.get("failedAttempts").getAsInt()).isZero();
            assertThat(statement.getAsJsonArray("notes")).isEmpty();
        }
    }

    /** With the tarball's own Hadoop client. */
    private static ProcessBuilder binTenon(Hosts hosts, Release release) throws Exception {
        ProcessBuilder builder =
                new ProcessBuilder(hosts.network.on(Hosts.EDGE, SkewedJoin.distribution(hosts) + "/bin/tenon"));
        builder.environment().remove("HADOOP_HOME");
        builder.environment().put("JAVA_HOME", release.javaHome().toString());
        builder.environment().put("HADOOP_CONF_DIR", hosts.configuration().toString());
        return builder;
    }

    @Test
    void hadoop31OnJava8ByYarnJarByTheScriptAndFromOozie() throws Exception {
        Release release = new Release("3.1.4", java(8));
        try (Hosts hosts = hosts(release)) {
            hosts.start(Map.of(
                    "hadoop.proxyuser." + USER + ".hosts",
                    "*",
                    "hadoop.proxyuser." + USER + ".users",
                    "*",
                    // An action has two masters.
                    "yarn.scheduler.capacity.maximum-am-resource-percent",
                    "0.6",
                    "mapreduce.job.reduces",
                    "1"));
            SkewedJoin.load(hosts);
            assertUndisturbed(new SkewedJoin(hosts, 1, TWO_WORKERS));
            assertUndisturbed(new SkewedJoin(hosts, binTenon(hosts, release), 1, TWO_WORKERS));
            assertThat(Files.readString(hosts.logOf("boss1", NAME_NODE)))
                    .as("the runtime is uploaded once")
                    .containsOnlyOnce("/tenon-java.tar.gz\tdst=null\tperm=" + USER);
            assertActionsWork(hosts, release);
        }
    }

    private static void assertActionsWork(Hosts hosts, Release release) throws Exception {
        Path application = Files.createDirectories(hosts.directory.resolve("application/lib"))
                .getParent();
        for (String file : List.of("tenon.jar", "tenon-java.tar.gz")) {
            Files.copy(
                    SkewedJoin.distribution(hosts).resolve("lib").resolve(file),
                    application.resolve("lib").resolve(file));
        }
        Files.writeString(application.resolve("workflow.xml"), """
                <workflow-app xmlns="uri:oozie:workflow:1.0" name="join">
                  <start to="join"/>
                  <action name="join">
                    <java>
                      <resource-manager>boss1:8032</resource-manager>
                      <name-node>hdfs://boss1:8020</name-node>
                      <main-class>dev.tenon.cli.Main</main-class>
                      <arg>--mode=yarn</arg><arg>-Dtenon.containers.max=2</arg><arg>-f</arg><arg>${script}</arg>
                      <file>${script}</file>
                      <capture-output/>
                    </java>
                    <ok to="done"/><error to="failed"/>
                  </action>
                  <kill name="failed"><message>${wf:errorMessage('join')}</message></kill>
                  <end name="done"/>
                </workflow-app>
                """);
        Files.writeString(application.resolve("join.hql"), SkewedJoin.script("/out/oozie", 1));
        Files.writeString(application.resolve("wrong.hql"), "SELECT '${hiveconf:mapreduce.job.reduces}' + nmae");
        Files.writeString(
                application.resolve("endless.hql"),
                "SET tenon.container.java.opts=-XX:+UnlockDiagnosticVMOptions -XX:+PauseAtStartup;"
                        + SkewedJoin.script("/out/never", 1));
        hosts.dfs("-mkdir", "-p", Oozie.SHARE_LIBRARY, "/user/owner");
        hosts.dfs("-put", Oozie.jar("oozie-sharelib-oozie"), Oozie.SHARE_LIBRARY);
        hosts.dfs("-put", application.toString(), "/application");
        hosts.dfs("-chown", "owner", "/user/owner", "/out", "/tmp");

        try (Oozie oozie =
                new Oozie(hosts.directory, hosts.configuration(), release.jars(), hosts.network.on(Hosts.EDGE))) {
            JsonObject joined = oozie.awaitEnd(oozie.run(job("join.hql")));
            assertThat(joined.get("status").getAsString()).as("%s", joined).isEqualTo("SUCCEEDED");
            SkewedJoin.assertRows(hosts, "/out/oozie");
            assertThat(hosts.dfs("-stat", "%u", "/out/oozie/part=0")).hasContent("owner");
            Properties output = new Properties();
            output.load(new StringReader(
                    joined.getAsJsonObject("join").get("output").getAsString()));
            assertThat(output).containsEntry("hotKeys", "1").containsEntry("strategy", "shuffle");

            // The site's setting is not the script's.
            JsonObject failed = oozie.awaitEnd(oozie.run(job("wrong.hql")));
            assertThat(failed.getAsJsonObject("failed").get("error").getAsString())
                    .contains("wrong.hql", "mapreduce.job.reduces}");

            String endless = oozie.run(job("endless.hql"));
            hosts.awaitYarn("apps?states=RUNNING", "TENON");
            oozie.ask("kill", endless);
            hosts.awaitYarn("apps?states=KILLED,FINISHED&finalStatus=KILLED", "TENON");
            Patience.await(
                    "the action's processes have gone",
                    () -> hosts.javas("tenon.").isEmpty());
        }
    }

    private static Properties job(String script) {
        Properties job = new Properties();
        job.putAll(Map.of(
                "user.name", "owner", "oozie.wf.application.path", "hdfs://boss1:8020/application", "script", script));
        return job;
    }

    /** Not quite stock: the shuffle is encrypted, and only some ports are open. */
    @Test
    void hadoop33WithTlsAndMastersThatRestart() throws Exception {
        try (Hosts hosts = hosts(new Release("3.3.6", java(17)))) {
            Map<String, String> settings = new HashMap<>(encryptedShuffle(hosts));
            settings.put("yarn.app.mapreduce.am.job.client.port-range", "50100-50110");
            hosts.start(settings);
            SkewedJoin.load(hosts);
            try (SkewedJoin join = new SkewedJoin(hosts, 1, "tenon.container.memory=2048")) {
                join.awaitOutputsOnANode();
                hosts.awaitYarn("apps?states=RUNNING", "amRPCAddress\\W+node.:501\\d\\d");
                hosts.kill("boss1", NAME_NODE);
                // Longer than HDFS's client tries by default.
                Thread.sleep(15_000);
                hosts.start("boss1", NAME_NODE);
                assertUndisturbed(join);
            }
            // By default, a ResourceManager forgets its applications.
            try (SkewedJoin join = new SkewedJoin(hosts, 1, TWO_WORKERS)) {
                join.await("it is submitted", () -> join.messages().contains("application_"));
                hosts.kill("boss1", RESOURCE_MANAGER);
                hosts.start("boss1", RESOURCE_MANAGER);
                assertThat(join.finish().get("notes").getAsString()).contains("was run again");
            }
        }
    }

    private static Map<String, String> encryptedShuffle(Hosts hosts) throws Exception {
        String keys = hosts.directory.resolve("keys.jks").toString();
        Network.run(List.of(
                java(17).resolve("bin/keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "RSA",
                "-dname",
                "CN=nodes",
                "-ext",
                "SAN=dns:node1,dns:node2",
                "-storetype",
                "jks",
                "-keystore",
                keys,
                "-storepass",
                "password",
                "-keypass",
                "password"));
        return Map.of(
                "mapreduce.shuffle.ssl.enabled", "true",
                "ssl.server.keystore.location", keys,
                "ssl.server.keystore.password", "password",
                "ssl.client.truststore.location", keys,
                "ssl.client.truststore.password", "password");
    }

    @Test
    void hadoop34AndLaterJavas() throws Exception {
        Release release = new Release("3.4.3", java(17));
        try (Hosts hosts = hosts(release)) {
            hosts.start(Map.of());
            SkewedJoin.load(hosts);
            assertUndisturbed(new SkewedJoin(hosts, 1, TWO_WORKERS));
            for (int later : List.of(21, 25)) {
                ProcessBuilder client = binTenon(hosts, release);
                client.environment().put("TENON_JAVA_HOME", java(later).toString());
                SkewedJoin join = new SkewedJoin(hosts, client, 1, TWO_WORKERS, "tenon.java.home=" + java(later));
                assertUndisturbed(join);
                assertThat(join.messages()).doesNotContain("WARNING");
            }
        }
    }

    @Test
    void hadoop35() throws Exception {
        try (Hosts hosts = hosts(new Release("3.5.0", java(17)))) {
            hosts.start(Map.of());
            SkewedJoin.load(hosts);
            assertUndisturbed(new SkewedJoin(hosts, 1, TWO_WORKERS));
        }
    }
}
