package dev.baton.core.store.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.baton.Page;
import dev.baton.core.async.Deadline;
import dev.baton.core.async.Futures;
import dev.baton.core.call.Call;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Request;
import dev.baton.core.call.Route;
import dev.baton.core.store.JournalStore;
import dev.baton.core.store.LedgerStore;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.VersionWitness;
import dev.baton.counter.Account;
import dev.baton.counter.HoldResult;
import dev.baton.counter.Ledger;
import dev.baton.counter.LedgerEntry;
import dev.baton.counter.Leg;
import dev.baton.counter.Movement;
import dev.baton.counter.MovementResult;
import dev.baton.lua.Script;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A ledger's calls, to the scripts {@code ledger/write}, {@code ledger/read} and {@code ledger/inspect}. */
final class RedisLedgerStore implements LedgerStore {
    /** The part that the accounts' key has once the ledger has had a hold or a journal. */
    private static final String FENCED_ACCOUNTS = ":accounts";

    private static final String HELD = ":held";

    /** In place of an account: money enters or leaves the ledger. */
    private static final String OUTSIDE = "";

    /** In place of the amount to capture. */
    private static final String WHOLE_HOLD = "";

    private static final int WORK_OF_A_RECORD = 1;
    private static final int WORK_OF_A_LEG = 2;
    private static final int WORK_OF_A_HOLD = 5;

    private final CallPath path;
    private final ObjectName name;
    private final VersionWitness witness;
    private final Set<ObjectName> knownFences;
    private final String key;
    private final Route plainReads;
    private final Route inspections;
    private final Route writes;

    /** {@code knownFences} has the ledgers in which this client has met a fence, and may forget any of them. */
    RedisLedgerStore(
            CallPath path,
            Keyspace keys,
            ObjectName name,
            Duration retention,
            VersionWitness witness,
            Set<ObjectName> knownFences) {
        this.path = path;
        this.name = name;
        this.witness = witness;
        this.knownFences = knownFences;
        key = keys.key(name);
        List<String> all = List.of(
                key,
                key + FENCED_ACCOUNTS,
                key + ":holds",
                key + HELD,
                key + ":lapsed",
                RedisJournalStore.keyBeside(key));
        plainReads = Route.of(Script.LEDGER_READ, Route.Effect.READ, name, List.of(key));
        inspections = Route.of(Script.LEDGER_INSPECT, Route.Effect.READ, name, all);
        writes = inspections
                .alsoWith(RedisVersionStore.keyBeside(key))
                .to(Script.LEDGER_WRITE, Route.Effect.WITH_RECEIPT, retention.toMillis());
    }

    @Override
    public CompletableFuture<Boolean> open(String account, long floor) {
        return path.submit(write(request -> request.arg("open").arg(account).arg(floor), LedgerReplies::opened));
    }

    @Override
    public CompletableFuture<Optional<Ledger.CloseOutcome>> close(String account, Deadline deadline) {
        return path.submit(write(request -> request.arg("close").arg(account), LedgerReplies::closed)
                .endingBy(deadline));
    }

    @Override
    public CompletableFuture<Optional<Ledger.Outcome>> move(String id, Leg leg, Deadline deadline) {
        return path.submit(writeUnder(id, request -> add(request.arg("move"), leg), LedgerReplies::moved)
                .weighing(WORK_OF_A_RECORD + WORK_OF_A_LEG, 0)
                .endingBy(deadline));
    }

    @Override
    public CompletableFuture<Optional<MovementResult>> move(String id, List<Leg> legs, Deadline deadline) {
        Consumer<Request> encode = request -> {
            request.arg("legs").arg(legs.size());
            legs.forEach(leg -> add(request, leg));
        };
        return path.submit(writeUnder(id, encode, reply -> LedgerReplies.moved(reply, legs))
                .weighing(WORK_OF_A_RECORD + WORK_OF_A_LEG * legs.size(), 0)
                .endingBy(deadline));
    }

    @Override
    public CompletableFuture<Optional<HoldResult>> hold(String id, Leg leg, Duration time, Deadline deadline) {
        Consumer<Request> encode = request -> add(request.arg("hold"), leg).arg(time);
        return path.submit(writeUnder(id, encode, reply -> LedgerReplies.held(reply, leg))
                .weighing(WORK_OF_A_HOLD, 0)
                .endingBy(deadline));
    }

    @Override
    public CompletableFuture<HoldResult> capture(String id, OptionalLong amount) {
        String text = amount.isPresent() ? Long.toString(amount.getAsLong()) : WHOLE_HOLD;
        return path.submit(writeUnder(id, request -> request.arg("capture").arg(text), LedgerReplies::holdEnded)
                .weighing(WORK_OF_A_HOLD, 0));
    }

    @Override
    public CompletableFuture<HoldResult> release(String id) {
        return path.submit(writeUnder(id, request -> request.arg("release"), LedgerReplies::holdEnded)
                .weighing(WORK_OF_A_HOLD, 0));
    }

    @Override
    public CompletableFuture<OptionalLong> balance(String account, Deadline deadline) {
        return readBalances(List.of(account), deadline, RedisLedgerStore::readBalance);
    }

    @Override
    public CompletableFuture<Map<String, Long>> balances(List<String> accounts, Deadline deadline) {
        return readBalances(accounts, deadline, reply -> {
            Map<String, Long> found = new LinkedHashMap<>();
            accounts.forEach(account -> readBalance(reply).ifPresent(balance -> found.put(account, balance)));
            return Collections.unmodifiableMap(found);
        });
    }

    @Override
    public CompletableFuture<Optional<List<Account>>> account(String account) {
        return inspect(
                request -> request.arg("account").arg(account),
                (reply, found) -> reply.list(found, RedisLedgerStore::readAccount));
    }

    @Override
    public CompletableFuture<Optional<Movement>> movement(String id) {
        return path.submitAlone(new Call<>(
                inspections,
                request -> request.key(recordKey(id)).arg("movement").arg(id),
                reply -> reply.flag() ? Optional.of(readMovement(reply)) : Optional.empty()));
    }

    @Override
    public CompletableFuture<Optional<Page<Account>>> accounts(@Nullable String cursor, int max) {
        HashCursor place = HashCursor.parse(cursor);
        return inspect(
                request -> request.arg("accounts").arg(place.start()).arg(HashCursor.countFor(max)), (reply, found) -> {
                    String endedAt = reply.text();
                    return place.page(reply.list(found, RedisLedgerStore::readAccount), endedAt, max, Account::name);
                });
    }

    @Override
    public CompletableFuture<Optional<Page<Movement>>> holds(@Nullable String cursor, int max) {
        LapseCursor place = LapseCursor.parse(cursor);
        return inspect(
                request -> request.arg("holds").arg(max).arg(place.micros()).arg(place.id()), (reply, found) -> {
                    String time = reply.text();
                    String id = reply.text();
                    Optional<String> next = time.isEmpty()
                            ? Optional.empty()
                            : Optional.of(new LapseCursor(Long.parseLong(time), id).text());
                    return Page.of(reply.list(found, RedisLedgerStore::readMovement), next);
                });
    }

    @Override
    public CompletableFuture<Boolean> lapseSome() {
        return path.submitAlone(new Call<>(
                inspections, request -> request.arg("lapse"), reply -> reply.number() == LedgerReplies.ASK_AGAIN));
    }

    @Override
    public JournalStore<LedgerEntry> journal() {
        String accounts = key + FENCED_ACCOUNTS;
        return new RedisJournalStore<>(
                path,
                name,
                witness,
                new RedisJournalStore.Keys(key, accounts, key, accounts, key + HELD),
                LedgerFormat::entry);
    }

    private <T> Call<T> write(Consumer<Request> encode, Function<Reply, T> decode) {
        return RedisVersionStore.guardedWrite(writes, witness, encode, decode);
    }

    /** The script takes the id from the key. */
    private <T> Call<T> writeUnder(String id, Consumer<Request> encode, Function<Reply, T> decode) {
        String record = recordKey(id);
        return write(request -> encode.accept(request.key(record)), decode);
    }

    /**
     * A call that names a missing key is turned away while its slot migrates. So the accounts' second key is named only
     * once the fence is known to be there.
     */
    private <T> CompletableFuture<T> readBalances(List<String> accounts, Deadline deadline, Function<Reply, T> decode) {
        if (knownFences.contains(name)) {
            return readBehindFence(accounts, Deadline.NONE, decode);
        }
        return Futures.then(readBalances(plainReads, accounts, Deadline.NONE, decode), answer -> {
            if (answer.isPresent()) {
                return completedFuture(answer.get());
            }
            knownFences.add(name);
            return readBehindFence(accounts, deadline, decode);
        });
    }

    private <T> CompletableFuture<T> readBehindFence(
            List<String> accounts, Deadline deadline, Function<Reply, T> decode) {
        Route withSecondKey = plainReads.alsoWith(key + FENCED_ACCOUNTS);
        return Futures.map(readBalances(withSecondKey, accounts, deadline, decode), Optional::orElseThrow);
    }

    /** Gives nothing if the call has met a fence and has no key for what is behind it. */
    private <T> CompletableFuture<Optional<T>> readBalances(
            Route route, List<String> accounts, Deadline deadline, Function<Reply, T> decode) {
        Function<Reply, Optional<T>> unlessFenced =
                reply -> reply.header(Boolean.class, Reply::flag) ? Optional.empty() : Optional.of(decode.apply(reply));
        return path.submit(new Call<>(route, request -> accounts.forEach(request::arg), unlessFenced)
                .weighing(accounts.size(), 0)
                .endingBy(deadline));
    }

    /** {@code decode} also takes how many accounts or movements the reply has. */
    private <T> CompletableFuture<Optional<T>> inspect(Consumer<Request> encode, BiFunction<Reply, Long, T> decode) {
        return path.submitAlone(new Call<>(inspections, encode, reply -> {
            long found = reply.number();
            return found == LedgerReplies.ASK_AGAIN ? Optional.empty() : Optional.of(decode.apply(reply, found));
        }));
    }

    private String recordKey(String id) {
        return key + ":move:" + id;
    }

    private static Request add(Request request, Leg leg) {
        return request.arg(leg.payer().orElse(OUTSIDE))
                .arg(leg.receiver().orElse(OUTSIDE))
                .arg(leg.amount());
    }

    private static OptionalLong readBalance(Reply reply) {
        String text = reply.text();
        return text.isEmpty() ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(text));
    }

    private static Account readAccount(Reply reply) {
        return LedgerFormat.account(reply.text(), reply.text());
    }

    private static Movement readMovement(Reply reply) {
        return LedgerFormat.movement(reply.text(), reply.bytes());
    }
}
