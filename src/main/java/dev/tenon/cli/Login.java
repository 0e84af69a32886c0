package dev.tenon.cli;

import dev.tenon.common.TenonException;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.security.UserGroupInformation;

/** Who the client is. Hadoop finds a ticket cache or a file of tokens by itself, but must be told of a keytab. */
final class Login {
    private Login() {}

    static void perform(Options options, Configuration hadoop) {
        if ((options.principal == null) != (options.keytab == null)) {
            throw TenonException.usage("Give --principal and --keytab together.");
        }
        // Hadoop would go by the class path alone, and miss a -conf.
        if ("kerberos".equalsIgnoreCase(hadoop.get(CommonConfigurationKeysPublic.HADOOP_SECURITY_AUTHENTICATION))) {
            UserGroupInformation.setConfiguration(hadoop);
        } else if (options.keytab != null) {
            throw TenonException.usage(
                    "--keytab needs a cluster with Kerberos, but hadoop.security.authentication is not"
                            + " kerberos. Check HADOOP_CONF_DIR.");
        }
        if (options.keytab != null) {
            try {
                UserGroupInformation.loginUserFromKeytab(options.principal, options.keytab);
            } catch (IOException failure) {
                throw TenonException.environment(
                        "Cannot log in: " + TenonException.firstLine(failure) + ". Check --principal and --keytab.",
                        failure);
            }
        }
    }
}
