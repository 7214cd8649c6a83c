package dev.baton.acceptance.combining;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.baton.tck.server.Eventually;
import dev.baton.tck.server.Server;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A real twemproxy on loopback, which sends a script to the shard of its first key and says nothing of the others. */
final class Twemproxy implements AutoCloseable {
    /** Debian puts it in a folder that is not on every user's PATH. */
    static final Optional<Path> PROGRAM = Stream.concat(
                    Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator)),
                    Stream.of("/usr/sbin"))
            .map(folder -> Path.of(folder, "nutcracker"))
            .filter(Files::isExecutable)
            .findFirst();

    private final Path folder;
    private final int port = freePort();
    private final Process process;

    Twemproxy(Path folder, List<Server> shards) throws IOException {
        this.folder = folder;
        process = start(shards);
    }

    String uri() {
        return "redis://" + Server.HOST + ":" + port;
    }

    /** Returns whether it has closed a connection for a command that it does not know. */
    boolean hasRefused(String command) {
        try {
            return Files.readString(log(), ISO_8859_1).contains("parsed unsupported command '" + command + "'");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path log() {
        return folder.resolve("nutcracker.log");
    }

    private Process start(List<Server> shards) throws IOException {
        Path settings = Files.writeString(folder.resolve("nutcracker.yml"), """
                baton:
                  listen: %s:%d
                  redis: true
                  hash: fnv1a_64
                  hash_tag: "{}"
                  distribution: modula
                  servers:
                %s""".formatted(
                        Server.HOST,
                        port,
                        shards.stream()
                                .map(shard -> "   - " + Server.HOST + ":" + shard.port() + ":1\n")
                                .collect(joining())));
        Process started = new ProcessBuilder(
                        PROGRAM.orElseThrow().toString(),
                        "--conf-file=" + settings,
                        "--output=" + log(),
                        "--stats-addr=" + Server.HOST,
                        "--stats-port=" + freePort())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(log().toFile()))
                .start();
        Eventually.expect("twemproxy starts", () -> !started.isAlive() || listens());
        if (!started.isAlive()) {
            throw new IllegalStateException("twemproxy did not start:\n" + Files.readString(log()));
        }
        return started;
    }

    private boolean listens() {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }

    private static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
