package dev.baton.console.operator.lock;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.joining;

import dev.baton.Baton;
import dev.baton.console.operator.Concern;
import dev.baton.console.operator.Concern.Severity;
import dev.baton.console.operator.Concurrently;
import dev.baton.console.operator.Refusal;
import dev.baton.console.operator.Survey;
import dev.baton.console.operator.Survey.Figure;
import dev.baton.core.async.Blocking;
import dev.baton.core.store.Catalog;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ListingQuery;
import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.ObjectName;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.LatchStatus;
import dev.baton.lock.LockStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Who holds a lock or leads an election, who waits, and taking it from them. Latches are here too. */
public final class LockOperations {
    /** The kinds that guard something. */
    public static final List<ObjectKind> LOCKS = List.of(ObjectKind.LOCK, ObjectKind.RWLOCK, ObjectKind.SEMAPHORE);

    /** Every kind that has holders and a line. */
    public static final List<ObjectKind> KINDS =
            List.of(ObjectKind.LOCK, ObjectKind.RWLOCK, ObjectKind.SEMAPHORE, ObjectKind.ELECTION);

    /** How many locks are inspected at once, at most. */
    private static final int NAMES_PER_STEP = 100;

    /** A lock's key outlives its last lease by seconds, so a busy application has many that are free. */
    private static final int MOST_STEPS_PER_PAGE = 10;

    private static final int MOST_SURVEYED = 200;

    private final Baton baton;
    private final Catalog catalog;

    /** A latch at one moment. */
    public record LatchReport(String name, LatchStatus status) {
        /** Returns how many have yet to count down, if the count is known. */
        public Optional<Long> missing() {
            return status.count().stream()
                    .mapToObj(count -> Math.max(0, count - status.counted()))
                    .findFirst();
        }

        public boolean isInUse() {
            return status.counted() > 0 || status.waiters() > 0;
        }
    }

    public LockOperations(Baton baton, Catalog catalog) {
        this.baton = baton;
        this.catalog = catalog;
    }

    /** Returns the kind with a {@linkplain ObjectKind#word word}. */
    public static ObjectKind kind(String word) {
        return KINDS.stream()
                .filter(kind -> kind.word().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "The kind is lock, rwlock, semaphore or election, and not \"" + word + "\""));
    }

    /**
     * Returns locks that are held or waited for, by name. It passes over a bounded number of free ones, so a page may be
     * short or empty and still have a next.
     */
    public Listing<LockReport> inUse(Collection<ObjectKind> kinds, ListingQuery query) {
        List<LockReport> found = new ArrayList<>();
        Optional<String> after = query.after();
        for (int step = 1; ; step++) {
            int size = Math.min(NAMES_PER_STEP, query.size());
            Listing<ObjectName> names = catalog.objects(
                    Set.copyOf(kinds), new ListingQuery(query.search(), after, size, query.waitsForAll()));
            found.addAll(inUse(names.items()));
            after = names.next();
            if (after.isEmpty() || !names.isComplete() || found.size() >= query.size() || step == MOST_STEPS_PER_PAGE) {
                return new Listing<>(List.copyOf(found), after, names.isComplete(), OptionalInt.empty(), names.age());
            }
        }
    }

    /** Returns the locks that somebody waits for, by name, however many others there are. */
    public Listing<LockReport> waitedFor(ListingQuery query) {
        Listing<ObjectName> names = catalog.locksWaitedFor(query);
        return names.withItems(inUse(names.items()).stream()
                .filter(lock -> lock.status().waiters() > 0)
                .toList());
    }

    /** Returns those of the kinds in which a name is held or waited for. */
    public List<LockReport> inUse(Collection<ObjectKind> kinds, String name) {
        return inUse(kinds.stream().map(kind -> kind.named(name)).toList());
    }

    private List<LockReport> inUse(List<ObjectName> locks) {
        return Concurrently.map(locks, this::inspect).stream()
                .filter(LockReport::isInUse)
                .toList();
    }

    public LockReport lock(ObjectKind kind, String name) {
        return Blocking.join(inspect(kind.named(name)));
    }

    /**
     * Takes a lock from the holders with these {@linkplain LockReport#idOf ids}, and waits until they have stopped.
     *
     * @throws Refusal if one of them no longer holds it as it did. Nobody else is ever revoked
     */
    public List<LockStatus.Holder> release(ObjectKind kind, String name, List<String> holderIds) {
        checkArgument(!holderIds.isEmpty(), "No holder is named");
        LockReport lock = lock(kind, name);
        List<LockStatus.Holder> holders = holderIds.stream()
                .distinct()
                .map(id -> lock.holder(id).orElseThrow(() -> changedHands(lock)))
                .toList();
        if (holders.stream().anyMatch(holder -> holder.state() == LockStatus.State.REVOKED)) {
            throw new Refusal("Nothing was changed: the " + lock + " has been taken from that holder already");
        }
        List<Boolean> answers = Concurrently.map(
                holders,
                holder -> kind == ObjectKind.ELECTION
                        ? baton.election(name).async().revoke(holder)
                        : handle(kind, name).async().revoke(holder));
        if (!answers.contains(true)) {
            throw changedHands(lock(kind, name));
        }
        return IntStream.range(0, holders.size())
                .filter(answers::get)
                .mapToObj(holders::get)
                .toList();
    }

    /** Takes a lock from whoever holds it. */
    public void releaseAll(ObjectKind kind, String name) {
        boolean wasHeld = kind == ObjectKind.ELECTION
                ? baton.election(name).forceRelease()
                : handle(kind, name).forceRelease();
        if (!wasHeld) {
            throw notHeld(kind, name);
        }
    }

    /** Returns the refusal for a lock that nobody holds. It points to another kind that has the name. */
    public Refusal notHeld(ObjectKind kind, String name) {
        String others = inUse(KINDS, name).stream()
                .filter(other -> other.kind() != kind)
                .map(other -> ". The " + other + " is in use")
                .collect(joining());
        return new Refusal("Nobody holds " + kind.named(name) + others + ". Check --kind and --prefix");
    }

    private static Refusal changedHands(LockReport lock) {
        String now = lock.holders().isEmpty()
                ? "Nobody holds it now"
                : "It now has " + LockReport.describe(lock.holders().get(0)) + " as "
                        + lock.roleOf(lock.holders().get(0))
                        + (lock.holders().size() > 1
                                ? ", and " + (lock.holders().size() - 1) + " more"
                                : "");
        return new Refusal("Nothing was changed: the " + lock + " has changed hands since you looked. " + now);
    }

    public Listing<LatchReport> latches(ListingQuery query) {
        Listing<String> names = catalog.names(ObjectKind.LATCH, query);
        return names.withItems(Concurrently.map(names.items(), this::inspectLatch).stream()
                .filter(LatchReport::isInUse)
                .toList());
    }

    public LatchReport latch(String name) {
        return Blocking.join(inspectLatch(name));
    }

    public Survey survey() {
        return survey(Instant.now());
    }

    Survey survey(Instant now) {
        Listing<LockReport> locks = inUse(LOCKS, ListingQuery.first(MOST_SURVEYED));
        long held =
                locks.items().stream().filter(lock -> !lock.holders().isEmpty()).count();
        Listing<LockReport> wanted = waitedFor(ListingQuery.first(MOST_SURVEYED));
        long waiting = wanted.items().stream()
                .mapToLong(lock -> lock.status().waiters())
                .sum();
        return new Survey(
                List.of(new Figure("Held", held), new Figure("Waiting", waiting)),
                wanted.items().stream()
                        .filter(lock -> lock.isHeldUp(now))
                        .map(lock -> heldUp(lock, now))
                        .toList(),
                Stream.of(locks, wanted)
                        .allMatch(listing ->
                                listing.isComplete() && listing.next().isEmpty()));
    }

    private static Concern heldUp(LockReport lock, Instant now) {
        LockStatus.Holder holder = lock.oldestHolder().orElseThrow();
        long waiters = lock.status().waiters();
        String text = "%s %s has had it for %d min, and %d %s."
                .formatted(
                        holder.state() == LockStatus.State.MINIMUM_HOLD ? "The minimum hold of" : "The holder",
                        LockReport.describe(holder),
                        Duration.between(holder.since(), now).toMinutes(),
                        waiters,
                        waiters == 1 ? "waits" : "wait");
        return new Concern(Severity.WARNING, lock.kind(), lock.name(), "held long", text);
    }

    private CompletableFuture<LockReport> inspect(ObjectName lock) {
        CompletableFuture<LockStatus> status = lock.kind() == ObjectKind.ELECTION
                ? baton.election(lock.name()).async().inspect()
                : handle(lock.kind(), lock.name()).async().inspect();
        return status.thenApply(found -> new LockReport(lock.kind(), lock.name(), found));
    }

    /** Neither inspecting nor revoking depends on a semaphore's capacity, which the server does not store. */
    private DistributedLock handle(ObjectKind kind, String name) {
        return switch (kind) {
            case LOCK -> baton.lock(name);
            case RWLOCK -> baton.readWriteLock(name).writeLock();
            case SEMAPHORE -> baton.semaphore(name, 1);
            default -> throw new IllegalArgumentException("A " + kind.word() + " is no lock");
        };
    }

    /** Inspecting depends on neither the count nor the expiry. */
    private CompletableFuture<LatchReport> inspectLatch(String name) {
        return baton.latch(name, 1, Duration.ofHours(1))
                .async()
                .inspect()
                .thenApply(status -> new LatchReport(name, status));
    }
}
