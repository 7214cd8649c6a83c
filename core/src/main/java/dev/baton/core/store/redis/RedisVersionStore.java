package dev.baton.core.store.redis;

import dev.baton.core.call.Call;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Request;
import dev.baton.core.call.Route;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.VersionStore;
import dev.baton.core.store.VersionWitness;
import dev.baton.counter.RolledBackException;
import dev.baton.lua.Script;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** The calls that show the server a version: a check, the acceptance of a loss, and every write of a ledger or inventory. */
record RedisVersionStore(CallPath path, Keyspace keys) implements VersionStore {
    /** In place of the version in a reply: nothing was written, because the object has lost writes. */
    private static final long ROLLED_BACK = -1;

    /** In place of what was seen: this client goes on after a loss. */
    private static final String ANY_VERSION = "-";

    /** Returns the version's key, which stands last among the keys of a route for {@link #guardedWrite}. */
    static String keyBeside(String objectKey) {
        return objectKey + ":version";
    }

    /** Returns a call that is refused with a {@link RolledBackException} if the server has lost writes. */
    static <R> Call<R> guardedWrite(
            Route route, VersionWitness witness, Consumer<Request> encode, Function<Reply, R> decode) {
        return new Call<R>(route, encode, reply -> {
                    if (reply.header(VersionWitness.Version.class, first -> readVersion(first, witness))
                                    .number()
                            == ROLLED_BACK) {
                        throw witness.refusedWrite();
                    }
                    return decode.apply(reply);
                })
                .headed(request -> request.arg(witness.stopsAfterLoss() ? lastSeen(witness) : ANY_VERSION))
                .waitingOutStartup();
    }

    @Override
    public CompletableFuture<Boolean> check(ObjectName object, VersionWitness witness) {
        return path.sendAlone(checking(object, witness, Route.Effect.RENEWAL));
    }

    @Override
    public CompletableFuture<Boolean> isRolledBack(ObjectName object, VersionWitness witness) {
        return path.submitAlone(checking(object, witness, Route.Effect.READ));
    }

    @Override
    public CompletableFuture<Boolean> acceptLoss(ObjectName object, VersionWitness witness) {
        Route route = route(Script.VERSION_ACCEPT_LOSS, Route.Effect.WITH_RECEIPT, object);
        return path.submitAlone(new Call<Boolean>(route, request -> request.arg(lastSeen(witness)), reply -> {
                    witness.lossAccepted();
                    return reply.flag();
                })
                .waitingOutStartup());
    }

    private Call<Boolean> checking(ObjectName object, VersionWitness witness, Route.Effect effect) {
        Route route = route(Script.VERSION_CHECK, effect, object);
        return new Call<Boolean>(route, request -> request.arg(lastSeen(witness)), Reply::flag).needingHistory();
    }

    private Route route(Script script, Route.Effect effect, ObjectName object) {
        return Route.of(script, effect, object, List.of(keyBeside(keys.key(object))));
    }

    private static String lastSeen(VersionWitness witness) {
        return witness.lastSeen()
                .map(seen -> seen.number() + " " + seen.runId() + " " + seen.micros())
                .orElse("");
    }

    private static VersionWitness.Version readVersion(Reply reply, VersionWitness witness) {
        VersionWitness.Version version = new VersionWitness.Version(reply.number(), reply.text(), reply.micros());
        if (version.number() != ROLLED_BACK) {
            witness.saw(version);
        }
        return version;
    }
}
