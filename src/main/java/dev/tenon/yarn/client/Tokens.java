package dev.tenon.yarn.client;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.fs.FileSystems;
import dev.tenon.plan.job.Job;
import dev.tenon.yarn.launch.MapReduceSite;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.client.util.YarnClientUtils;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * The delegation tokens by which containers act as the user. A user with a Kerberos login gets one from each file system
 * that the script has touched. A user who holds only tokens, as under Oozie, may not ask for more, and passes those on.
 */
public final class Tokens {
    private final Configuration hadoop;
    private final Map<URI, FileSystem> issuers = new LinkedHashMap<>();

    public Tokens(Configuration hadoop) {
        this.hadoop = hadoop;
    }

    /**
     * Notes the file systems of a job, and says whether any is new. YARN renews only the tokens that an application was
     * submitted with, so a new one calls for a new application.
     */
    public boolean addFileSystemsOf(Job job, String applicationScratch) {
        if (!UserGroupInformation.isSecurityEnabled() || !hasLogin()) {
            return false;
        }
        Configuration configuration = new Configuration(hadoop);
        job.settings().values().forEach(configuration::set);
        List<String> paths = new ArrayList<>(List.of("/", applicationScratch, job.scratch()));
        // NodeManagers gather the containers' logs there, with the application's tokens.
        if (hadoop.getBoolean(YarnConfiguration.LOG_AGGREGATION_ENABLED, false)) {
            paths.add(hadoop.get(YarnConfiguration.NM_REMOTE_APP_LOG_DIR, "/"));
        }
        String archive = job.settings().get(Settings.JAVA_ARCHIVE);
        if (!archive.isEmpty()) {
            paths.add(FileSystems.qualifyLocal(archive, configuration));
        }
        job.files().values().forEach(files -> paths.addAll(files.fileSystems()));
        Stream.ofNullable(job.destination()).forEach(destination -> paths.add(destination.directory()));
        int before = issuers.size();
        for (String name : paths) {
            Path path = FileSystems.path(FileSystems.qualify(name, configuration));
            FileSystem fileSystem = FileSystems.of(path, configuration);
            issuers.putIfAbsent(fileSystem.getUri(), fileSystem);
        }
        return issuers.size() > before;
    }

    private static boolean hasLogin() {
        UserGroupInformation user = user();
        return Objects.requireNonNullElse(user.getRealUser(), user).hasKerberosCredentials();
    }

    /** Tokens that were handed to the client belong to whoever handed them over, and must outlive the application. */
    boolean areAllOwn() {
        return user().getCredentials().numberOfTokens() == 0;
    }

    Credentials collect() {
        Credentials credentials = user().getCredentials();
        issuers.forEach((name, fileSystem) -> {
            try {
                fileSystem.addDelegationTokens(renewerFor(name), credentials);
            } catch (IOException failure) {
                throw TenonException.environment(
                        "Cannot get a delegation token from " + name + ": " + TenonException.firstLine(failure)
                                + ". Check your Kerberos login and yarn.resourcemanager.principal.",
                        failure);
            }
        });
        return credentials;
    }

    /** The ResourceManager refuses an application whose tokens it should renew and cannot. */
    private String renewerFor(URI fileSystem) throws IOException {
        return hadoop.getTrimmedStringCollection(MapReduceSite.UNRENEWED_TOKENS).contains(fileSystem.getHost())
                ? ""
                : YarnClientUtils.getRmPrincipal(hadoop);
    }

    /** Gives the ResourceManager the settings by which it finds the NameNodes of other clusters. */
    void addSettingsForRenewal(ContainerLaunchContext master) throws IOException {
        String names = hadoop.getTrimmed(MapReduceSite.SETTINGS_FOR_RENEWAL, "");
        if (!names.isEmpty()) {
            Configuration chosen = new Configuration(false);
            hadoop.getValByRegex(names).forEach(chosen::set);
            master.setTokensConf(ByteBuffer.wrap(WritableUtils.toByteArray(chosen)));
        }
    }

    static UserGroupInformation user() {
        try {
            return UserGroupInformation.getCurrentUser();
        } catch (IOException failure) {
            throw TenonException.from(failure);
        }
    }
}
