package dev.baton.tck.fault;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.baton.spi.BackendProvider;
import dev.baton.spi.Endpoint;
import dev.baton.tck.server.Endpoints;
import dev.baton.tck.server.Eventually;
import dev.baton.tck.server.Server;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A TCP proxy with a loopback port for each server. Sentinels and Cluster nodes tell clients where other servers are,
 * so the proxy puts its own ports into what they say. All these ports have five digits, which keeps every length.
 */
final class ProxyLink extends Link {
    private static final Pattern PORT = Pattern.compile("(?<![$*\\w])\\d{5}\\b");

    final Endpoint target;
    final Set<Tunnel> tunnels = ConcurrentHashMap.newKeySet();
    private final BackendProvider provider;
    private final Map<Integer, Door> doors = new HashMap<>();
    private final CompletableFuture<Boolean> used = new CompletableFuture<>();

    ProxyLink(BackendProvider provider, Endpoint target, List<Integer> otherPorts, Clients clients) {
        super(clients);
        this.provider = provider;
        this.target = target;
        target.addresses().forEach(server -> doors.put(server.getPort(), new Door(server)));
        for (int port : otherPorts) {
            doors.computeIfAbsent(port, unused -> new Door(InetSocketAddress.createUnresolved(Server.HOST, port)));
        }
        doors.values().forEach(Door::open);
    }

    @Override
    public Endpoint endpoint() {
        return Endpoints.copy(
                        target,
                        server -> InetSocketAddress.createUnresolved(
                                Server.HOST, requireNonNull(doors.get(server.getPort())).port))
                .build();
    }

    @Override
    public BackendProvider provider() {
        return provider;
    }

    byte[] readdress(byte[] reply) {
        return PORT.matcher(new String(reply, ISO_8859_1))
                .replaceAll(number -> {
                    Door door = doors.get(Integer.parseInt(number.group()));
                    return door == null ? number.group() : String.valueOf(door.port);
                })
                .getBytes(ISO_8859_1);
    }

    @Override
    void refuse(Fault cutOff) {
        doors.values().forEach(Door::shut);
        used.thenRun(cutOff::strike);
        cutOff.atEnd(() -> doors.values().forEach(Door::open));
    }

    @Override
    public void cut() {
        tunnels.forEach(Tunnel::cut);
    }

    @Override
    public int connections() {
        return tunnels.size();
    }

    @Override
    public int subscriptions() {
        return tunnels.stream().mapToInt(Tunnel::subscriptions).sum();
    }

    @Override
    public void close() {
        clear();
        doors.values().forEach(Door::close);
        cut();
    }

    static Thread spawn(Runnable task) {
        Thread thread = new Thread(task, "tck-proxy");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void closeSocket(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The port in front of one server. */
    private final class Door {
        private final InetSocketAddress server;
        private volatile int port;
        private Closeable bound = () -> {};
        private @Nullable Thread acceptor;

        Door(InetSocketAddress server) {
            this.server = server;
        }

        synchronized void open() {
            close();
            try {
                ServerSocket listener = new ServerSocket();
                bound = listener;
                listener.setReuseAddress(true);
                listener.bind(new InetSocketAddress(InetAddresses.forString(Server.HOST), port), 256);
                port = listener.getLocalPort();
                acceptor = spawn(() -> accept(listener));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private void accept(ServerSocket listener) {
            try {
                while (true) {
                    new Tunnel(ProxyLink.this, listener.accept(), server).start();
                    used.complete(true);
                }
            } catch (IOException closed) {
                // The door was shut.
            }
        }

        /** Keeps the port without listening, so that connections are really refused and nobody else gets it. */
        synchronized void shut() {
            close();
            try {
                Socket placeholder = new Socket();
                bound = placeholder;
                placeholder.setReuseAddress(true);
                // A process that is being started has a copy of the listener for a moment.
                Eventually.expect("port " + port + " is free", () -> binds(placeholder));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private boolean binds(Socket socket) {
            try {
                socket.bind(new InetSocketAddress(InetAddresses.forString(Server.HOST), port));
                return true;
            } catch (IOException stillInUse) {
                return false;
            }
        }

        synchronized void close() {
            closeSocket(bound);
            if (acceptor != null) {
                Uninterruptibles.joinUninterruptibly(acceptor);
            }
        }
    }
}
