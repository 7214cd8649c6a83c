package com.example.jobs;

import dev.baton.Baton;
import java.net.URI;
import java.util.List;

/** Runs an instance of the service, or submits events to it. */
public final class Main {
    private static final String USAGE = """
            Usage: work RECEIVER_URL CONCURRENCY
                   submit TENANT UPLOAD EVENT...
            The server is in BATON_URI, by default redis://localhost:6379.""";

    private Main() {}

    /** Runs a command. */
    public static void main(String[] args) {
        if (args.length == 3 && args[0].equals("work")) {
            WebhookSender sender = new WebhookSender(URI.create(args[1]));
            int concurrency = Integer.parseInt(args[2]);
            Baton baton = connect();
            // Closing lets running handlers finish. Until then, the worker keeps the JVM alive.
            Runtime.getRuntime().addShutdownHook(new Thread(baton::close));
            new Webhooks(baton).work(concurrency, sender);
        } else if (args.length > 3 && args[0].equals("submit")) {
            try (Baton baton = connect()) {
                new Webhooks(baton).submit(args[1], args[2], List.of(args).subList(3, args.length));
            }
        } else {
            System.err.println(USAGE);
            System.exit(2);
        }
    }

    private static Baton connect() {
        return Baton.connect(System.getenv().getOrDefault("BATON_URI", "redis://localhost:6379"));
    }
}
