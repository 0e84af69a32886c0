package dev.tenon.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.cluster.SecureCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.Token;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A secure cluster, with each of the three ways to log in. The stock shuffle service would need native Hadoop there. */
class KerberosIT {
    private static final String ON_YARN = ForkedCluster.ON_YARN + "SET tenon.shuffle=filesystem;";

    private static ForkedCluster cluster;
    private static ForkedCluster.Result withKeytab;

    /** Only Alice may read her tables, so containers that acted as anybody else would fail. */
    @BeforeAll
    static void aliceLoadsAndJoins() throws Exception {
        cluster = new ForkedCluster("secure", SecureCluster.class);
        String second = Files.readString(cluster.directory.resolve("second-hdfs"));
        withKeytab = cluster.tenon(
                Map.of(),
                ForkedCluster.TABLES + ForkedCluster.LOAD + ON_YARN
                        + "CREATE EXTERNAL TABLE joined (id BIGINT, score BIGINT) STORED AS ORC LOCATION '" + second
                        + "/tmp/joined';"
                        + "INSERT OVERWRITE TABLE joined " + ForkedCluster.JOIN + "RESET; SELECT * FROM joined",
                "-Dfs.permissions.umask-mode=077",
                "--principal=alice",
                "--keytab=" + cluster.directory.resolve("alice.keytab"));
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(cluster).ifPresent(ForkedCluster::close);
    }

    @Test
    @Slow
    void aKeytabServesEveryFileSystemOfAJoin() {
        withKeytab.assertJoinedOnYarn();
    }

    /** Other options mean new workers, which must show the token when it would have expired. */
    @Test
    void yarnRenewsTheTokensOfALongScript() throws Exception {
        ForkedCluster.Result result = cluster.tenon(
                Map.of(),
                SecureCluster.SECOND_TOKEN_LIFE.plusSeconds(1),
                "CREATE EXTERNAL TABLE joined (id BIGINT, score BIGINT) STORED AS ORC LOCATION '"
                        + Files.readString(cluster.directory.resolve("second-hdfs")) + "/tmp/joined';" + ON_YARN
                        + "SELECT repeat('x', 1000) FROM joined;"
                        + "SET tenon.container.java.opts=-XX:TieredStopAtLevel=2; SELECT sum(id) FROM joined",
                "--principal=alice",
                "--keytab=" + cluster.directory.resolve("alice.keytab"));

        assertThat(result.status()).as(result.messages()).isZero();
        assertThat(result.rows().get(ForkedCluster.EVENTS)).isEqualTo("1999000");
        List<String> applications = Pattern.compile("on YARN as (application_\\w+)")
                .matcher(result.messages())
                .results()
                .map(match -> match.group(1))
                .toList();
        assertThat(applications).hasSize(2).containsOnly(applications.get(0));
    }

    @Test
    void aTicketOfAUserWhoMayNotReadIsRefused() throws Exception {
        ForkedCluster.Result result = cluster.tenon(
                Map.of("KRB5CCNAME", cluster.directory.resolve("bob.ticket").toString()),
                ForkedCluster.TABLES + ON_YARN + ForkedCluster.JOIN);

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.rows()).isEmpty();
        assertThat(result.messages()).contains("Permission denied: user=bob", "/tmp/data");
    }

    /** The NameNode gives no token to the holder of one, so this would fail if the client asked. */
    @Test
    void tokensAloneSufficeAndStaySecret() throws Exception {
        Path tokens = cluster.directory.resolve("alice.tokens");
        Path report = cluster.directory.resolve("report.json");
        ForkedCluster.Result result = cluster.tenon(
                Map.of("HADOOP_TOKEN_FILE_LOCATION", tokens.toString()),
                ForkedCluster.TABLES + ON_YARN + ForkedCluster.JOIN,
                "--verbose",
                "--report=" + report);
        result.assertJoinedOnYarn();

        String said = result.messages() + Files.readString(report) + ContainerLogs.of(cluster.directory);
        assertThat(said.indexOf("dev.tenon.yarn.worker.Worker")).isPositive();
        for (Token<?> token : Credentials.readTokenStorageFile(tokens.toFile(), new Configuration())
                .getAllTokens()) {
            assertThat(List.of(
                            token.encodeToUrlString(),
                            Base64.getEncoder().encodeToString(token.getPassword()),
                            HexFormat.of().formatHex(token.getPassword())))
                    .noneMatch(secret -> said.contains(secret));
        }
    }
}
