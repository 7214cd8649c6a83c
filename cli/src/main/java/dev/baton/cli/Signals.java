package dev.baton.cli;

import dev.baton.ConfigurationException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.Consumer;

/** Takes and sends signals. Java has no standard API for that, and the compiler warns of the one that it has. */
final class Signals {
    private Signals() {}

    /** From now on {@code listener} gets the name of a signal that would have ended this process. */
    static void handle(Consumer<String> listener) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            for (String name : List.of("TERM", "INT", "HUP")) {
                Object forward = Proxy.newProxyInstance(
                        Signals.class.getClassLoader(), new Class<?>[] {handler}, (proxy, method, arguments) -> {
                            listener.accept(name);
                            return null;
                        });
                signal.getMethod("handle", signal, handler)
                        .invoke(null, signal.getConstructor(String.class).newInstance(name), forward);
            }
        } catch (ReflectiveOperationException e) {
            throw new ConfigurationException("This system cannot forward signals", e);
        }
    }

    static void send(String signal, Process process) {
        try {
            new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process.pid()).start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
