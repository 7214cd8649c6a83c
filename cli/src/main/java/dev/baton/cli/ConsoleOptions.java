package dev.baton.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.baton.Baton;
import dev.baton.console.Console;
import dev.baton.console.ConsoleServer;
import dev.baton.console.operator.Operator;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a command that serves the console. None takes the password itself, which the process list would show. */
final class ConsoleOptions {
    private static final String PASSWORD_VARIABLE = "BATON_CONSOLE_PASSWORD";

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The console's port, or 0 for any free one. Default: 7379.")
    int port = ConsoleServer.DEFAULT_PORT;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "Where the console listens. Default: 127.0.0.1. Any but a loopback address needs a password.")
    InetAddress address = InetAddress.getLoopbackAddress();

    @Option(
            names = "--allow-host",
            paramLabel = "NAME",
            split = ",",
            description = "A host name under which browsers may ask for the console. It needs a password.")
    List<String> hosts = new ArrayList<>();

    @Option(
            names = "--password-file",
            paramLabel = "FILE",
            description =
                    "Has the console's password. Default: the variable " + PASSWORD_VARIABLE + ", or no password.")
    @Nullable
    Path passwordFile;

    @Option(names = "--read-only", description = "Refuse every change.")
    boolean isReadOnly;

    @Option(names = "--hide-payloads", description = "Show no payload, result or header's value.")
    boolean hidesPayloads;

    @Option(names = "--title", paramLabel = "TEXT", description = "A few words on every page, such as production.")
    @Nullable
    String title;

    /** Starts to serve the console of a client. */
    ConsoleServer serve(Baton baton, String defaultTitle) {
        return serve(new Operator(baton), defaultTitle);
    }

    ConsoleServer serve(Operator operator, String defaultTitle) {
        configureJdkServer();
        Console console = Console.builder(operator)
                .title(title == null ? defaultTitle : title)
                .readOnly(isReadOnly)
                .hidePayloads(hidesPayloads)
                .build();
        ConsoleServer.Builder server =
                ConsoleServer.builder(console).address(address).port(port);
        hosts.forEach(server::allowHost);
        password().ifPresent(server::password);
        return server.start();
    }

    /** Returns whether browsers on other machines can reach the console's own port. */
    boolean isOnNetwork() {
        return !address.isLoopbackAddress();
    }

    private Optional<String> password() {
        if (passwordFile == null) {
            Optional<String> password = Optional.ofNullable(Strings.emptyToNull(System.getenv(PASSWORD_VARIABLE)));
            password.ifPresent(text -> Locales.requireDecoded(PASSWORD_VARIABLE, text));
            checkArgument(
                    password.isPresent() || (!isOnNetwork() && hosts.isEmpty()),
                    "A console that other machines can reach needs a password. Set %s, or give --password-file",
                    PASSWORD_VARIABLE);
            return password;
        }
        try {
            return Optional.of(CharMatcher.anyOf("\r\n").trimTrailingFrom(Files.readString(passwordFile)));
        } catch (IOException e) {
            throw new IllegalArgumentException("Cannot read the password from " + passwordFile + ": " + e, e);
        }
    }

    /** The JDK's server takes these only for a whole process. Without them, a stalled browser would hold a thread for ever. */
    private static void configureJdkServer() {
        System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
        System.getProperties().putIfAbsent("sun.net.httpserver.maxRspTime", "120");
        System.getProperties().putIfAbsent("jdk.httpserver.maxConnections", "1000");
        System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
    }
}
