package dev.baton.cli.demo;

import dev.baton.Baton;
import dev.baton.embedded.EmbeddedInstance;
import dev.baton.embedded.EmbeddedServer;
import java.util.function.UnaryOperator;

/** Starts clients of one server, each as if it were a process of its own. */
@FunctionalInterface
public interface Instances {
    /** Connects one more client. */
    Instance start();

    /** A client, and what ends it: without a word to the server, if that can be done. */
    record Instance(Baton client, Runnable kill) {}

    /** Returns instances on a new server inside this process. */
    static Instances embedded(UnaryOperator<Baton.Builder> settings) {
        EmbeddedServer server = EmbeddedServer.create();
        return () -> {
            EmbeddedInstance instance = server.newInstance();
            Baton client = settings.apply(instance.builder()).connect();
            return new Instance(client, () -> instance.crash(client));
        };
    }

    /** Returns instances on a real server, where a client can only be closed. */
    static Instances of(Baton.Builder builder) {
        return () -> {
            Baton client = builder.connect();
            return new Instance(client, client::close);
        };
    }
}
