package dev.baton.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.baton.BatonException;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code flock} across machines. */
@Command(
        name = "lock",
        description = {
            "Runs a command under a lock, and exits with its code.",
            "The command gets the fencing token as BATON_FENCING_TOKEN, and the signals TERM, INT and HUP. If the lease is lost, it and its children get TERM, and KILL after 5 seconds."
        },
        customSynopsis = "baton lock [OPTIONS] NAME -- COMMAND...",
        footer = {"", "Example:", "  baton lock nightly --wait 10s -- ./backup.sh --all"})
final class LockCommand extends ServerOptions implements Callable<Integer> {
    private static final int LOST = 74;
    private static final int TIMED_OUT = 75;
    private static final int CANNOT_START = 127;
    private static final int ENDED_BY_SIGNAL = 128;
    private static final Duration LOOK_EVERY = Duration.ofMillis(250);

    @Parameters(index = "0", paramLabel = "NAME", description = "The lock.")
    String name = "";

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "COMMAND",
            description = "The program and its arguments. No shell reads them.")
    List<String> command = new ArrayList<>();

    @Option(
            names = "--wait",
            paramLabel = "TIME",
            description = "How long to wait for the lock. It may be 0. Default: for ever.")
    @Nullable
    Duration wait;

    @Option(
            names = "--term",
            paramLabel = "TIME",
            description = "How long the lock stays taken if this process dies. Default: 30s.")
    Duration term = LeaseOptions.defaults().term();

    @Override
    public Integer call() {
        try (Session session = connect()) {
            // A signal during the wait ends the JVM, which must leave the line.
            Runtime.getRuntime().addShutdownHook(new Thread(session::close));
            DistributedLock lock = session.baton.lock(name, LeaseOptions.renewing(term));
            return (wait == null ? Optional.of(lock.acquire()) : lock.tryAcquireWithin(wait))
                    .map(this::run)
                    .orElseGet(() -> fail(TIMED_OUT, "The lock is taken"));
        }
    }

    private int run(Lease lease) {
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
        builder.environment().put("BATON_FENCING_TOKEN", Long.toString(lease.fencingToken()));
        CompletableFuture<Consumer<String>> forward = new CompletableFuture<>();
        Signals.handle(signal -> forward.join().accept(signal));
        Process child;
        try {
            child = builder.start();
        } catch (IOException e) {
            return fail(CANNOT_START, String.valueOf(e.getMessage()));
        }
        Family family = new Family(child);
        AtomicBoolean signalled = new AtomicBoolean();
        forward.complete(signal -> {
            signalled.set(true);
            family.look();
            Signals.send(signal, child);
        });
        CountDownLatch over = new CountDownLatch(1);
        lease.onLost(over::countDown);
        var unused = child.onExit().thenRun(over::countDown);
        // Ctrl-C goes to the whole group, and may end the child before this process hears of it.
        while (!Uninterruptibles.awaitUninterruptibly(over, LOOK_EVERY)) {
            family.look();
        }
        // A shell that a signal ends leaves its job running, which must not outlast the lock.
        if (child.isAlive() || signalled.get() || child.exitValue() > ENDED_BY_SIGNAL) {
            family.end();
        }
        return wasHeld(lease)
                ? child.onExit().join().exitValue()
                : fail(LOST, "The lease was lost while the command ran");
    }

    private static boolean wasHeld(Lease lease) {
        boolean valid = lease.isHeld();
        try {
            return valid && lease.release();
        } catch (BatonException e) {
            return true;
        }
    }

    private static int fail(int code, String reason) {
        System.err.println("baton: " + Output.escape(reason));
        return code;
    }
}
