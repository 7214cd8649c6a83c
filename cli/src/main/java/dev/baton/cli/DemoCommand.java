package dev.baton.cli;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.baton.Baton;
import dev.baton.cli.demo.HatShop;
import dev.baton.cli.demo.Instances;
import dev.baton.console.ConsoleServer;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code baton demo}. */
@Command(
        name = "demo",
        description = "Runs a small flash sale and checks its totals, or keeps a shop running for the console.",
        sortOptions = false,
        footer = {
            "",
            "Examples:",
            "  baton demo",
            "  baton demo --console",
            "  baton demo --uri redis://localhost:6379 --backend lettuce"
        })
final class DemoCommand implements Callable<Integer> {
    private static final Duration TIME_TO_TIDY_UP = Duration.ofSeconds(20);

    private final String prefix = "baton-demo-" + UUID.randomUUID().toString().substring(0, 8);

    @Option(names = "--uri", paramLabel = "URI", description = "The server. Default: one inside this process.")
    String uri = "embedded:demo";

    @Option(
            names = "--backend",
            paramLabel = "NAME",
            description = "The driver: jedis (the default), lettuce or redisson.")
    @Nullable
    String backend;

    @Mixin
    AcceptedLosses accepted = new AcceptedLosses();

    @Option(names = "--console", description = "Keep a busy shop running in place of the sale, and serve its console.")
    boolean servesConsole;

    @Mixin
    ConsoleOptions console = new ConsoleOptions();

    @Spec
    @Nullable
    CommandSpec spec;

    @Override
    public Integer call() throws InterruptedException {
        PrintWriter out = requireNonNull(spec).commandLine().getOut();
        if (servesConsole) {
            runShop(out);
            return 0;
        }
        refuseConsoleOptions(spec);
        try (Baton baton = builder().connect()) {
            out.println(baton + ", with keys under " + prefix);
            return new FlashSale(baton).run(out) ? 0 : 1;
        }
    }

    /** The console comes first, so that a port that is taken fails the command before anything is stored. */
    private void runShop(PrintWriter out) {
        Instances instances = isEmbedded() ? Instances.embedded(this::configure) : Instances.of(builder());
        CountDownLatch hasStopped = interruptOnShutdown();
        try (Baton baton = instances.start().client();
                ConsoleServer server = console.serve(baton, "Hat shop demo")) {
            HatShop shop = HatShop.open(instances);
            try (shop) {
                out.printf("A hat shop is at work, and its console is at %s until you press Ctrl-C.%n%n", server.uri());
                HatShop.THINGS_TO_TRY.forEach(line -> out.println("  " + line));
                if (!isEmbedded()) {
                    out.printf("%nOther commands see it with --prefix %s. A few keys stay there afterwards.%n", prefix);
                }
                out.flush();
                Thread.currentThread().join();
            }
        } catch (InterruptedException stopped) {
            // That is how it ends.
        } finally {
            hasStopped.countDown();
        }
    }

    /** Has Ctrl-C interrupt this thread, and wait until that has tidied up and counted the latch down. */
    private static CountDownLatch interruptOnShutdown() {
        Thread demo = Thread.currentThread();
        CountDownLatch hasStopped = new CountDownLatch(1);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            demo.interrupt();
            var unused = Uninterruptibles.awaitUninterruptibly(hasStopped, TIME_TO_TIDY_UP);
        }));
        return hasStopped;
    }

    private static void refuseConsoleOptions(CommandSpec spec) {
        for (OptionSpec option : requireNonNull(spec.mixins().get("console")).options()) {
            checkArgument(
                    !spec.commandLine().getParseResult().hasMatchedOption(option.longestName()),
                    "%s has no effect without --console",
                    option.longestName());
        }
    }

    private Baton.Builder builder() {
        Baton.Builder builder = configure(Baton.builder().uri(uri));
        boolean needsDriver = backend == null && !isEmbedded() && !uri.contains("backend=");
        return needsDriver ? builder.backend("jedis") : builder;
    }

    private Baton.Builder configure(Baton.Builder builder) {
        builder.keyPrefix(prefix).acceptDataLoss(accepted.and());
        return backend == null ? builder : builder.backend(backend);
    }

    private boolean isEmbedded() {
        return uri.strip().toLowerCase(Locale.ROOT).startsWith("embedded");
    }
}
