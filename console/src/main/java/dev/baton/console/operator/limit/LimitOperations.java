package dev.baton.console.operator.limit;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Iterables;
import dev.baton.Baton;
import dev.baton.console.operator.Concern;
import dev.baton.console.operator.Refusal;
import dev.baton.console.operator.Survey;
import dev.baton.core.async.Blocking;
import dev.baton.core.async.Futures;
import dev.baton.core.store.Catalog;
import dev.baton.core.store.LimitSet;
import dev.baton.core.store.LimitWindow;
import dev.baton.core.store.LimiterCatalog;
import dev.baton.core.store.LimiterCatalog.Definition;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ListingQuery;
import dev.baton.core.store.ObjectKind;
import dev.baton.internal.Checks;
import dev.baton.limit.Limit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** An operator's questions and actions on limiters. None needs the limits: clients publish them. Its methods block. */
public final class LimitOperations {
    /** The topic of the concern that a limiter has blocked subjects. */
    public static final String BLOCKS = "blocks";

    /** Each definition costs two calls for each subject, so a list of subjects is read against no more than these. */
    public static final int MOST_DEFINITIONS_IN_A_LIST = 5;

    private static final int MOST_WINDOWS_OF_A_SUBJECT = 256;
    private static final int MOST_LIMITERS_SURVEYED = 200;

    /** A block holds whatever the limits are, so any will do. */
    private static final Limit ANY_LIMIT = Limit.parse("1/s");

    private final Baton baton;
    private final Catalog catalog;

    public LimitOperations(Baton baton, Catalog catalog) {
        this.baton = baton;
        this.catalog = catalog;
    }

    /** Lists the limiters that have usage, a block or a definition. */
    public Listing<LimiterSummary> limiters(ListingQuery query) {
        return catalog.names(ObjectKind.LIMITER, query).readEach(this::summary);
    }

    public LimiterSummary limiter(String name) {
        return Blocking.join(summary(name));
    }

    /** Lists who has usage in which window, of one limiter or of all. */
    public Listing<Catalog.Usage> usage(Optional<String> name, ListingQuery query) {
        return catalog.usage(name, query);
    }

    /**
     * Lists the subjects that have usage or a block. Under a limiter with very many definitions, their usage is given without
     * limits.
     */
    public Listing<SubjectReport> subjects(String name, boolean onlyBlocked, ListingQuery query) {
        LimiterCatalog limiter = catalog.limiter(name);
        Listing<String> subjects = onlyBlocked ? limiter.blockedSubjects(query) : limiter.subjects(query);
        List<Definition> definitions = Blocking.join(limiter.definitions());
        SubjectReader reader = reader(
                limiter,
                definitions.size() > MOST_DEFINITIONS_IN_A_LIST ? List.of() : definitions,
                ListingQuery.first(2 * LimitSet.MOST_LIMITS));
        return subjects.readEach(reader::read);
    }

    /**
     * Says where a subject stands under the published limits.
     *
     * @param mayWait whether to look through every key for its usage, if the limiter has no definition
     */
    public SubjectReport subject(String name, String subject, boolean mayWait) {
        Checks.name("subject", subject);
        return Blocking.join(readerOfOne(name, mayWait).read(subject));
    }

    /**
     * Says where a subject stands under limits that the operator gives, as for clients of version 0.1, which publish none.
     *
     * @throws Refusal if one of them does not match what is stored
     */
    public SubjectReport subject(String name, String subject, List<Limit> given, boolean mayWait) {
        Checks.name("subject", subject);
        return new GivenLimits(readerOfOne(name, mayWait), given).read(subject);
    }

    /** Denies all of a subject's requests for a time, and returns how long its block now lasts. A longer one stays. */
    public Duration block(String name, String subject, Duration duration) {
        baton.limiter(name, ANY_LIMIT).blockFor(subject, Checks.period("The duration", duration));
        return blockedFor(name, subject);
    }

    /**
     * Ends a subject's block, and leaves its usage.
     *
     * @throws Refusal if it has none
     */
    public void unblock(String name, String subject) {
        if (blockedFor(name, subject).isZero()) {
            throw new Refusal(describe(name, subject) + " is not blocked");
        }
        Blocking.join(catalog.limiter(name).unblock(subject));
    }

    /**
     * Forgets a subject's usage of all its own limits, its block and its reservations. Its keys follow from the limiter's
     * definitions, and from the windows that a brief walk finds. Only if those have nothing of it, or {@code isThorough}
     * asks for it, does that walk go through every key.
     *
     * @return whether every key was looked at. If not, usage may be left under a rare limit that no client has published
     * @throws Refusal if nothing of it is stored
     */
    public boolean reset(String name, String subject, boolean isThorough) {
        Checks.name("subject", subject);
        LimiterCatalog limiter = catalog.limiter(name);
        List<Definition> definitions = Blocking.join(limiter.definitions());
        ListingQuery query = ListingQuery.first(ListingQuery.LARGEST_PAGE);
        catalog.refresh();
        if (!isThorough && !definitions.isEmpty()) {
            SubjectReader quick = reader(limiter, definitions, query);
            if (resetIfStored(quick, subject)) {
                return quick.isComplete();
            }
        }
        if (!resetIfStored(reader(limiter, definitions, query.waitingForAll()), subject)) {
            throw new Refusal(describe(name, subject) + " has used nothing. Check --prefix and the names");
        }
        return true;
    }

    /** Looks for what refuses whole limiters, and for blocks. It reads no subject. */
    public Survey survey() {
        Listing<LimiterSummary> limiters = limiters(ListingQuery.first(MOST_LIMITERS_SURVEYED));
        Listing<Catalog.Block> blocks = catalog.blocks(ListingQuery.first(ListingQuery.LARGEST_PAGE));
        List<Concern> concerns = new ArrayList<>();
        for (LimiterSummary limiter : limiters.items()) {
            limiter.shared().stream()
                    .filter(LimitUsage::isUsedUp)
                    .findFirst()
                    .map(usage -> new Concern(
                            Concern.Severity.WARNING,
                            ObjectKind.LIMITER,
                            limiter.name(),
                            "shared limit",
                            "The limit of " + usage.limit() + " is used up, which refuses every subject under it."))
                    .ifPresent(concerns::add);
        }
        blocks.items().stream()
                .collect(groupingBy(Catalog.Block::limiter, TreeMap::new, counting()))
                .forEach((name, count) -> concerns.add(new Concern(
                        Concern.Severity.NOTICE,
                        ObjectKind.LIMITER,
                        name,
                        BLOCKS,
                        count == 1 ? "1 subject is blocked." : count + " subjects are blocked.")));
        return new Survey(
                List.of(
                        new Survey.Figure(
                                "Limiters",
                                limiters.total().orElse(limiters.items().size())),
                        new Survey.Figure("Blocked subjects", blocks.items().size())),
                concerns,
                limiters.reachesTheEnd() && blocks.reachesTheEnd());
    }

    private CompletableFuture<LimiterSummary> summary(String name) {
        LimiterCatalog limiter = catalog.limiter(name);
        return limiter.definitions().thenCompose(definitions -> {
            List<CompletableFuture<List<LimiterCatalog.Reading>>> reads = definitions.stream()
                    .flatMap(definition -> definition.limits().stream())
                    .filter(Limit::isShared)
                    .distinct()
                    .limit(LimitSet.MOST_LIMITS)
                    .map(limit -> limiter.readShared(List.of(limit)))
                    .toList();
            return Futures.map(
                    Futures.all(reads),
                    readings -> new LimiterSummary(
                            name,
                            definitions,
                            readings.stream()
                                    .flatMap(List::stream)
                                    .map(LimitUsage::of)
                                    .toList()));
        });
    }

    private SubjectReader readerOfOne(String name, boolean mayWait) {
        LimiterCatalog limiter = catalog.limiter(name);
        List<Definition> definitions = Blocking.join(limiter.definitions());
        ListingQuery query = ListingQuery.first(MOST_WINDOWS_OF_A_SUBJECT);
        return reader(limiter, definitions, mayWait && definitions.isEmpty() ? query.waitingForAll() : query);
    }

    private static SubjectReader reader(LimiterCatalog limiter, List<Definition> definitions, ListingQuery query) {
        Listing<LimitWindow> windows = limiter.windows(query);
        return new SubjectReader(limiter, definitions, windows.items(), windows.reachesTheEnd());
    }

    private static boolean resetIfStored(SubjectReader reader, String subject) {
        if (!Blocking.join(reader.read(subject)).hasAnythingStored()) {
            return false;
        }
        // A block and reservations go with any window, so there must be one.
        Set<LimitWindow> windows = new LinkedHashSet<>(List.of(LimitWindow.of(ANY_LIMIT)));
        windows.addAll(reader.windows());
        windows.addAll(SubjectReader.windowsOf(reader.publishedLimits()));
        windows.removeIf(LimitWindow::isShared);
        for (List<LimitWindow> some : Iterables.partition(windows, LimitSet.MOST_LIMITS)) {
            Blocking.join(reader.limiter().forget(subject, some));
        }
        return true;
    }

    private Duration blockedFor(String name, String subject) {
        return Blocking.join(catalog.limiter(name).read(subject, List.of(ANY_LIMIT)))
                .blockedFor();
    }

    private static String describe(String name, String subject) {
        return "\"" + subject + "\" of limiter \"" + name + "\"";
    }
}
