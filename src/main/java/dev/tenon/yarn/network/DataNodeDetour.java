package dev.tenon.yarn.network;

import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DFSClient;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.ClientProtocol;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.apache.hadoop.ipc.RPC;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Leads HDFS's client around the DataNodes of hosts that have gone. The NameNode offers them for ten more minutes, and
 * each file that is read or written would wait for them anew. HDFS has no call for this, so the detour steps between
 * the client and the NameNode, and only once a host has gone.
 */
final class DataNodeDetour implements InvocationHandler {
    private static final Logger LOG = LoggerFactory.getLogger(DataNodeDetour.class);

    // The places of addBlock's arguments.
    private static final int PATH = 0;
    private static final int CLIENT = 1;
    private static final int EXCLUDED = 3;
    private static final int FILE_ID = 4;

    private final ClientProtocol nameNode;
    private final Set<DatanodeInfo> offered = ConcurrentHashMap.newKeySet();
    private volatile List<String> hosts = List.of();

    private DataNodeDetour(ClientProtocol nameNode) {
        this.nameNode = nameNode;
    }

    static synchronized void take(FileSystem files, List<String> hosts) {
        if (!(files instanceof DistributedFileSystem hdfs)) {
            return;
        }
        ClientProtocol current = hdfs.getClient().getNamenode();
        if (Proxy.isProxyClass(current.getClass())
                && Proxy.getInvocationHandler(current) instanceof DataNodeDetour detour) {
            detour.hosts = hosts;
            return;
        }
        DataNodeDetour detour = new DataNodeDetour(current);
        detour.hosts = hosts;
        try {
            Field field = DFSClient.class.getDeclaredField("namenode");
            field.setAccessible(true);
            field.set(
                    hdfs.getClient(),
                    Proxy.newProxyInstance(
                            ClientProtocol.class.getClassLoader(),
                            new Class<?>[] {ClientProtocol.class, Closeable.class},
                            detour));
        } catch (ReflectiveOperationException otherClient) {
            LOG.warn("HDFS will wait for the DataNodes on {}", hosts, otherClient);
        }
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (method.getName().equals("close")) {
            RPC.stopProxy(nameNode);
            return null;
        }
        try {
            if (method.getName().equals("addBlock")) {
                return addBlock(method, arguments);
            }
            Object result = method.invoke(nameNode, arguments);
            if (result instanceof LocatedBlocks blocks) {
                blocks.getLocatedBlocks().forEach(this::putGoneLast);
            }
            return result;
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }

    /** The NameNode knows DataNodes by more than their hosts, so each is excluded once it has been offered. */
    private LocatedBlock addBlock(Method method, Object[] arguments) throws ReflectiveOperationException, IOException {
        DatanodeInfo[] ownChoice = (DatanodeInfo[]) arguments[EXCLUDED];
        while (true) {
            List<DatanodeInfo> excluded = Stream.concat(
                            Stream.ofNullable(ownChoice).flatMap(Arrays::stream),
                            offered.stream().filter(this::isGone))
                    .toList();
            Object[] changed = arguments.clone();
            changed[EXCLUDED] = excluded.toArray(DatanodeInfo[]::new);
            LocatedBlock block = (LocatedBlock) method.invoke(nameNode, changed);
            List<DatanodeInfo> gone = Stream.<DatanodeInfo>of(block.getLocations())
                    .filter(node -> isGone(node) && !excluded.contains(node))
                    .toList();
            // The parts of an erasure-coded block need more nodes than may be left, and its writer can spare some.
            if (gone.isEmpty() || block.isStriped()) {
                return block;
            }
            offered.addAll(gone);
            nameNode.abandonBlock(
                    block.getBlock(), (Long) arguments[FILE_ID], (String) arguments[PATH], (String) arguments[CLIENT]);
        }
    }

    /** They stay in the list, in case no other replica is left. */
    private void putGoneLast(LocatedBlock block) {
        DatanodeInfo[] nodes = block.getLocations();
        if (block.isStriped() || Stream.of(nodes).noneMatch(this::isGone)) {
            return;
        }
        int sound = 0;
        for (int index = 0; index < nodes.length; index++) {
            if (!isGone(nodes[index])) {
                swap(nodes, sound, index);
                swap(block.getStorageIDs(), sound, index);
                swap(block.getStorageTypes(), sound, index);
                sound++;
            }
        }
    }

    private static void swap(Object @Nullable [] items, int first, int second) {
        if (items != null && second < items.length) {
            Collections.swap(Arrays.asList(items), first, second);
        }
    }

    private boolean isGone(DatanodeInfo node) {
        return hosts.contains(node.getHostName()) || hosts.contains(node.getIpAddr());
    }
}
