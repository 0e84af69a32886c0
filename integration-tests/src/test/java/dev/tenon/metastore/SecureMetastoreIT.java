package dev.tenon.metastore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shaded jar in processes of its own, which know of a metastore under Kerberos only through their hive-site.xml. */
@Tag("slow")
class SecureMetastoreIT {
    private static final Path FOLDER = Path.of("target", "secure-metastore").toAbsolutePath();

    @TempDir
    Path folder;

    private String realm;

    /** Does what Oozie's hcat credential does, with Hive's own client. Takes a keytab, and the file for the token. */
    public static final class Credential {
        private Credential() {}

        public static void main(String[] arguments) throws Exception {
            UserGroupInformation.loginUserFromKeytab("alice", arguments[0]);
            Class<?> client = Class.forName("org.apache.hadoop.hive.metastore.HiveMetaStoreClient");
            Object settings = Class.forName("org.apache.hadoop.hive.metastore.conf.MetastoreConf")
                    .getMethod("newMetastoreConf")
                    .invoke(null);
            Token<?> token = new Token<>();
            token.decodeFromUrlString((String) client.getMethod("getDelegationToken", String.class, String.class)
                    .invoke(client.getConstructor(Configuration.class).newInstance(settings), "alice", "alice"));
            Credentials credentials = new Credentials();
            credentials.addToken(new Text("HCat Token"), token);
            try (DataOutputStream out = new DataOutputStream(Files.newOutputStream(Path.of(arguments[1])))) {
                credentials.writeTokenStorageToStream(out);
            }
            System.exit(0);
        }
    }

    private String tenon(Map<String, String> site, Map<String, String> environment, String... arguments)
            throws Exception {
        MetastoreServer.writeSite(folder.resolve("conf/hive-site.xml"), site);
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                realm,
                "-cp",
                "target/tenon.jar" + File.pathSeparator + "target/lib/*",
                "dev.tenon.cli.Main",
                "--metastore",
                "-Dhadoop.security.authentication=kerberos",
                "-Dhadoop.rpc.protection=privacy",
                "-Dhive.metastore.connect.retries=1"));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        builder.environment().put("HIVE_CONF_DIR", folder.resolve("conf").toString());
        builder.environment().put("KRB5CCNAME", folder.resolve("no-tickets").toString());
        return outputOf(builder);
    }

    private static String outputOf(ProcessBuilder builder) throws IOException {
        return new String(
                builder.redirectErrorStream(true).start().getInputStream().readAllBytes(), UTF_8);
    }

    @Test
    void aKeytabOrOoziesTokenLetsTheUserIn() throws Exception {
        Properties options = MiniKdc.createConf();
        options.setProperty(MiniKdc.KDC_BIND_ADDRESS, "127.0.0.1");
        MiniKdc kdc = new MiniKdc(
                options, Files.createDirectory(folder.resolve("kdc")).toFile());
        String earlier = System.getProperty(MiniKdc.JAVA_SECURITY_KRB5_CONF);
        kdc.start();
        realm = "-Djava.security.krb5.conf=" + kdc.getKrb5conf();
        String keytab = folder.resolve("keytab").toString();
        kdc.createPrincipal(new File(keytab), "hive/localhost", "alice");
        Map<String, String> secure = Map.of(
                "hive.metastore.sasl.enabled", "true",
                "hive.metastore.kerberos.principal", "hive/localhost@" + kdc.getRealm(),
                "hive.metastore.kerberos.keytab.file", keytab,
                "hadoop.security.authentication", "kerberos",
                "hadoop.rpc.protection", "privacy");
        try (MetastoreServer server = new MetastoreServer(FOLDER, secure, List.of(realm))) {
            server.awaitPort();
            Map<String, String> address =
                    Map.of("hive.metastore.uris", server.uri().replace("127.0.0.1", "localhost"));
            Map<String, String> site = new HashMap<>(secure);
            site.putAll(address);
            site.putAll(Map.of(
                    "hive.default.fileformat", "ORC",
                    "hive.use.googleregex.engine", "true"));

            assertThat(tenon(
                            site,
                            Map.of(),
                            "--principal=alice",
                            "--keytab=" + keytab,
                            "-e",
                            "CREATE TABLE t AS SELECT 7 AS k; DESCRIBE FORMATTED t"))
                    .contains(
                            "Owner:\talice",
                            "OrcInputFormat",
                            "does not follow these settings of hive-site.xml: hive.use.googleregex.engine=true");
            assertThat(tenon(site, Map.of(), "-e", "SHOW TABLES"))
                    .contains("Cannot reach the metastore", "check your login");
            assertThat(tenon(address, Map.of(), "-e", "SHOW TABLES"))
                    .contains("If it has Kerberos, set hive.metastore.sasl.enabled");

            Path tokens = folder.resolve("tokens");
            String log = outputOf(server.java(
                    List.of(realm, "-Dhive.metastore.uris=" + address.get("hive.metastore.uris")),
                    Credential.class,
                    keytab,
                    tokens.toString()));
            assertThat(tokens).as(log).exists();
            assertThat(tenon(
                            address,
                            Map.of("HADOOP_TOKEN_FILE_LOCATION", tokens.toString()),
                            "-S",
                            "-e",
                            "INSERT INTO t VALUES (8); SELECT sum(k) FROM t"))
                    .isEqualTo("15\n");
        } finally {
            kdc.stop();
            System.getProperties().compute(MiniKdc.JAVA_SECURITY_KRB5_CONF, (name, now) -> earlier);
        }
    }
}
