package dev.baton.cli;

import dev.baton.ConfigurationException;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Passes this process's signals on. Java has no standard API for that, and the compiler warns of the one that it has.
 */
final class Signals {
    private Signals() {}

    /** {@code family} gets the child's descendants first, since they can no longer be found once it has ended. */
    static void forwardTo(CompletableFuture<Process> child, Collection<ProcessHandle> family) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            for (String name : List.of("TERM", "INT", "HUP")) {
                Object forward = Proxy.newProxyInstance(
                        Signals.class.getClassLoader(), new Class<?>[] {handler}, (proxy, method, arguments) -> {
                            child.join().descendants().forEach(family::add);
                            return new ProcessBuilder(
                                            "sh",
                                            "-c",
                                            "kill -" + name + " " + child.join().pid())
                                    .start();
                        });
                signal.getMethod("handle", signal, handler)
                        .invoke(null, signal.getConstructor(String.class).newInstance(name), forward);
            }
        } catch (ReflectiveOperationException e) {
            throw new ConfigurationException("This system cannot forward signals", e);
        }
    }
}
