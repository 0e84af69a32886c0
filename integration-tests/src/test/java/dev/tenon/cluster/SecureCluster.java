package dev.tenon.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.util.ConverterUtils;
import org.apache.kerby.kerberos.kerb.client.KrbClient;

/**
 * The dev cluster under Kerberos, with a second HDFS. In its directory it leaves {@code krb5.conf}, {@code second-hdfs}
 * with that one's address, and three ways to log in: {@code alice.keytab}, {@code alice.tokens} and {@code bob.ticket}.
 */
public final class SecureCluster {
    /** How long a token of the second HDFS lasts unless it is renewed. */
    public static final Duration SECOND_TOKEN_LIFE = Duration.ofSeconds(20);

    private SecureCluster() {}

    /** Takes the directory, whose {@code conf} must be on the class path for the NodeManagers' localizers to find. */
    public static void main(String[] arguments) {
        try {
            start(Path.of(arguments[0]).toAbsolutePath());
            new CountDownLatch(1).await();
        } catch (Throwable failure) {
            failure.printStackTrace();
            System.exit(1);
        }
    }

    private static void start(Path directory) throws Exception {
        Properties options = MiniKdc.createConf();
        options.setProperty(MiniKdc.KDC_BIND_ADDRESS, "127.0.0.1");
        MiniKdc kdc = new MiniKdc(
                options, Files.createDirectory(directory.resolve("kdc")).toFile());
        kdc.start();
        Files.copy(kdc.getKrb5conf().toPath(), directory.resolve("krb5.conf"));
        String daemon = System.getProperty("user.name") + "/localhost";
        kdc.createPrincipal(directory.resolve("daemon.keytab").toFile(), daemon, "HTTP/localhost");
        kdc.createPrincipal(directory.resolve("alice.keytab").toFile(), "alice");
        kdc.createPrincipal("bob", "password");

        Map<String, String> settings = settings(directory, daemon, "@" + kdc.getRealm());
        DevCluster cluster = new DevCluster(directory, settings);
        Configuration configuration = new HdfsConfiguration();
        settings.forEach(configuration::set);
        configuration.setLong("dfs.namenode.delegation.token.renew-interval", SECOND_TOKEN_LIFE.toMillis());
        MiniDFSCluster second = new MiniDFSCluster.Builder(
                        configuration, directory.resolve("cluster-data/second").toFile())
                .hosts(new String[] {"localhost"})
                .build();
        DevCluster.makeSharedTemporaryDirectory(second.getFileSystem());
        Files.writeString(directory.resolve("second-hdfs"), second.getURI().toString());

        KrbClient kinit = new KrbClient(directory.toFile());
        kinit.setKdcHost("127.0.0.1");
        kinit.setKdcTcpPort(kdc.getPort());
        kinit.setAllowUdp(false);
        kinit.init();
        kinit.storeTicket(
                kinit.requestTgt("bob@" + kdc.getRealm(), "password"),
                directory.resolve("bob.ticket").toFile());
        UserGroupInformation.loginUserFromKeytabAndReturnUGI(
                        "alice", directory.resolve("alice.keytab").toString())
                .doAs((PrivilegedExceptionAction<Path>)
                        () -> writeTokens(directory.resolve("alice.tokens"), daemon + "@" + kdc.getRealm()));
        cluster.announce();
    }

    private static Map<String, String> settings(Path directory, String daemon, String realm) {
        Map<String, String> settings = new HashMap<>();
        String keytab = directory.resolve("daemon.keytab").toString();
        settings.put("hadoop.security.authentication", "kerberos");
        for (String role : List.of("dfs.namenode", "dfs.datanode")) {
            settings.put(role + ".kerberos.principal", daemon + realm);
            settings.put(role + ".keytab.file", keytab);
        }
        for (String role : List.of("yarn.resourcemanager", "yarn.nodemanager")) {
            settings.put(role + ".principal", daemon + realm);
            settings.put(role + ".keytab", keytab);
        }
        settings.put("dfs.web.authentication.kerberos.principal", "HTTP/localhost" + realm);
        settings.put("dfs.block.access.token.enable", "true");
        settings.put("dfs.data.transfer.protection", "authentication");
        settings.put("ignore.secure.ports.for.testing", "true");
        // A real node has it in /etc.
        settings.put(
                "yarn.nodemanager.admin-env.JAVA_TOOL_OPTIONS",
                "-Djava.security.krb5.conf=" + directory.resolve("krb5.conf"));
        return settings;
    }

    /** Those that Oozie gets for an action. */
    private static Path writeTokens(Path file, String renewer) throws Exception {
        Configuration configuration = new YarnConfiguration();
        Credentials credentials = new Credentials();
        FileSystem.get(configuration).addDelegationTokens(renewer, credentials);
        try (YarnClient yarn = YarnClient.createYarnClient()) {
            yarn.init(configuration);
            yarn.start();
            Token<?> token = ConverterUtils.convertFromYarn(
                    yarn.getRMDelegationToken(new Text(renewer)),
                    ClientRMProxy.getRMDelegationTokenService(configuration));
            credentials.addToken(token.getService(), token);
        }
        credentials.writeTokenStorageFile(new org.apache.hadoop.fs.Path(file.toUri()), configuration);
        return file;
    }
}
