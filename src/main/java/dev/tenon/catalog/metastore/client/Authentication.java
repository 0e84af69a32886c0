package dev.tenon.catalog.metastore.client;

import dev.tenon.common.TenonException;
import java.io.IOException;
import java.net.URI;
import java.security.PrivilegedAction;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.sasl.RealmCallback;
import org.apache.hadoop.security.SaslPropertiesResolver;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.thrift.transport.TSaslClientTransport;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

/** Tells a metastore who the user is: by a delegation token, by Kerberos or, where it has no security, by name. */
record Authentication(MetastoreSettings settings, UserGroupInformation user) {
    private static final String SASL = "hive.metastore.sasl.enabled";
    private static final String PRINCIPAL = "hive.metastore.kerberos.principal";

    /** Oozie's hcat credential brings a token, but no hive-site.xml. */
    boolean usesSasl() {
        return settings.flag(SASL, token().isPresent());
    }

    private Optional<Token<?>> token() {
        String signature = settings.text("hive.metastore.token.signature").orElse("");
        return user.getTokens().stream()
                .filter(token -> token.getKind().toString().equals("HIVE_DELEGATION_TOKEN")
                        && token.getService().toString().equals(signature))
                .<Token<?>>map(token -> token)
                .findFirst();
    }

    /** Returns an open transport over the socket. */
    TTransport negotiate(TSocket socket, URI server) throws IOException, TTransportException {
        Map<String, String> protection =
                SaslPropertiesResolver.getInstance(settings.given()).getDefaultProperties();
        Optional<Token<?>> token = token();
        if (token.isPresent()) {
            TTransport transport = new TSaslClientTransport(
                    "DIGEST-MD5",
                    null,
                    null,
                    "default",
                    protection,
                    callbacks -> present(token.get(), callbacks),
                    socket);
            transport.open();
            return transport;
        }
        String principal = settings.text("hive.metastore.client.kerberos.principal")
                .or(() -> settings.text(PRINCIPAL))
                .orElse("");
        String[] parts =
                SecurityUtil.getServerPrincipal(principal, server.getHost()).split("[/@]", -1);
        if (parts.length != 3) {
            throw TenonException.usage(SASL + " is set, so " + PRINCIPAL
                    + " must be like hive/_HOST@EXAMPLE.COM, and not '" + principal + "'.");
        }
        UserGroupInformation login = Objects.requireNonNullElse(user.getRealUser(), user);
        login.checkTGTAndReloginFromKeytab();
        TTransport transport = new TSaslClientTransport("GSSAPI", null, parts[0], parts[1], protection, null, socket);
        TTransportException failure = login.doAs((PrivilegedAction<@Nullable TTransportException>) () -> {
            try {
                transport.open();
                return null;
            } catch (TTransportException refused) {
                return refused;
            }
        });
        if (failure != null) {
            throw failure;
        }
        return transport;
    }

    private static void present(Token<?> token, Callback[] callbacks) {
        Base64.Encoder base64 = Base64.getEncoder();
        for (Callback callback : callbacks) {
            if (callback instanceof NameCallback name) {
                name.setName(base64.encodeToString(token.getIdentifier()));
            } else if (callback instanceof PasswordCallback password) {
                password.setPassword(base64.encodeToString(token.getPassword()).toCharArray());
            } else if (callback instanceof RealmCallback realm) {
                realm.setText(realm.getDefaultText());
            }
        }
    }

    /** What to check if no server lets the user in. */
    String advice() {
        if (!usesSasl()) {
            return "If it has Kerberos, set " + SASL + " and " + PRINCIPAL + ".";
        }
        return token().isPresent()
                ? "The delegation token may have expired, or hadoop.rpc.protection may differ from the server's."
                : "It is asked with Kerberos, so also check your login and " + PRINCIPAL + ".";
    }
}
