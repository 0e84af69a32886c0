package dev.tenon.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Hosts on one machine, each with a network, a name and a disk of its own, around a switch that leads nowhere else. Every
 * host sees its own disk as the folder {@code disk}.
 */
public final class Network implements AutoCloseable {
    private static final String SWITCH = "switch";

    /** A process that keeps a host's namespaces alive, until this JVM closes its input. */
    private record Holder(Process process, Path namespace) {}

    private final Path directory;
    private final Map<String, Holder> holders = new LinkedHashMap<>();

    Network(Path directory, List<String> hosts) throws Exception {
        this.directory = directory;
        try {
            run(List.of("unshare", "--net", "--uts", "--mount", "nsenter", "--version"));
            run(List.of("unshare", "--net", "ip", "link", "add", SWITCH, "type", "bridge"));
            run(List.of("curl", "--version"));
        } catch (IOException refused) {
            throw new IOException("This machine does not allow network namespaces, or lacks a tool. Run this as root on"
                    + " Linux, with util-linux, iproute2 and curl: " + refused.getMessage());
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        StringBuilder names = new StringBuilder("127.0.0.1 localhost\n");
        hosts.forEach(host -> names.append(address(hosts, host) + " " + host + "\n"));
        Files.writeString(directory.resolve("hosts"), names);
        Files.writeString(directory.resolve("nsswitch.conf"), "passwd: files\ngroup: files\nhosts: files\n");
        Files.createDirectories(directory.resolve("disk"));
        hold(SWITCH);
        shell(SWITCH, "ip link add switch type bridge; ip link set switch up");
        for (String host : hosts) {
            hold(host);
            Files.createDirectories(diskOf(host));
            shell(
                    SWITCH,
                    "ip link add $1 type veth peer name eth0 netns $2; ip link set $1 master switch up",
                    host,
                    String.valueOf(holders.get(host).process().pid()));
            shell(host, """
                    hostname $1; cd "$3"; mount --bind disks/$1 disk
                    mount --bind hosts /etc/hosts; mount --bind nsswitch.conf /etc/nsswitch.conf
                    ip link set lo up; ip address add $2/24 dev eth0; ip link set eth0 up
                    """, host, address(hosts, host), directory.toString());
        }
    }

    /** From a range that is reserved for examples. */
    private static String address(List<String> hosts, String host) {
        return "192.0.2." + (hosts.indexOf(host) + 1);
    }

    private void hold(String host) throws IOException {
        Process process =
                new ProcessBuilder("unshare", "--net", "--uts", "--mount", "sh", "-c", "echo; exec cat").start();
        if (process.getInputStream().read() < 0) {
            throw new IOException("Cannot make the namespaces of " + host);
        }
        holders.put(host, new Holder(process, namespaceOf(process.toHandle()).orElseThrow()));
    }

    private static Optional<Path> namespaceOf(ProcessHandle process) {
        try {
            return Optional.of(Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/ns/net")));
        } catch (IOException ended) {
            return Optional.empty();
        }
    }

    public Path diskOf(String host) {
        return directory.resolve("disks").resolve(host);
    }

    /** The command by which those words run on a host. */
    public List<String> on(String host, String... words) {
        List<String> command = new ArrayList<>(List.of(
                "nsenter",
                "--target=" + holders.get(host).process().pid(),
                "--net",
                "--uts",
                "--mount",
                "--wd=" + Path.of("").toAbsolutePath()));
        Collections.addAll(command, words);
        return command;
    }

    public String shell(String host, String script, String... arguments) throws IOException, InterruptedException {
        List<String> command = on(host, "sh", "-ec", script, "sh");
        Collections.addAll(command, arguments);
        return run(command);
    }

    /** Returns all that it printed, once it has ended well. */
    public static String run(List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(command + " failed: " + output);
        }
        return output;
    }

    /** From then on its packets vanish, and nobody is told. */
    public void pullCable(String host) throws IOException, InterruptedException {
        shell(SWITCH, "ip link set $1 nomaster", host);
    }

    public void plugIn(String host) throws IOException, InterruptedException {
        shell(SWITCH, "ip link set $1 master switch", host);
    }

    /** Those that run a main class, given by its last words. */
    public List<ProcessHandle> javas(String host, String main) {
        return processes(holders.get(host)).stream()
                .filter(process -> process.info().command().orElse("").endsWith("/java"))
                .filter(process -> process.info().commandLine().orElse("").contains("." + main))
                .toList();
    }

    /** Everything in these namespaces was started from here. Once a holder has ended, its number may be another's. */
    private static List<ProcessHandle> processes(Holder holder) {
        return ProcessHandle.allProcesses()
                .filter(process -> holder.process().isAlive()
                        && namespaceOf(process)
                                .filter(holder.namespace()::equals)
                                .isPresent())
                .toList();
    }

    @Override
    public synchronized void close() {
        for (Holder holder : holders.values()) {
            for (int round = 0; round < 2; round++) {
                processes(holder).stream()
                        .filter(process -> process.pid() != holder.process().pid())
                        .forEach(ProcessHandle::destroyForcibly);
            }
            holder.process().destroyForcibly().onExit().join();
        }
        holders.clear();
    }
}
