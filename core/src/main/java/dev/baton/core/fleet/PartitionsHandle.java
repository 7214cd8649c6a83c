package dev.baton.core.fleet;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import dev.baton.core.async.Blocking;
import dev.baton.core.async.Callbacks;
import dev.baton.core.async.Futures;
import dev.baton.core.store.RosterStore;
import dev.baton.fleet.Member;
import dev.baton.fleet.Partitions;
import dev.baton.internal.Checks;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** The handle of a set of partitions. */
record PartitionsHandle(Rosters rosters, RosterStore.Spec spec) implements Partitions {
    @Override
    public String name() {
        return spec.object().name();
    }

    @Override
    public int count() {
        return spec.partitions();
    }

    @Override
    public int partitionOf(String key) {
        byte[] bytes = Checks.utf8("key", requireNonNull(key, "key"));
        return Integer.remainderUnsigned(
                Hashing.murmur3_32_fixed().hashBytes(bytes).asInt(), count());
    }

    @Override
    public Assignment join(String id, Map<String, String> metadata, Listener listener) {
        return Blocking.join(rosters.join(spec, id, metadata, listener));
    }

    @Override
    public Map<Integer, Member> owners() {
        return Blocking.join(read());
    }

    @Override
    public Async async() {
        Callbacks callbacks = rosters.context.callbacks();
        return new Async() {
            @Override
            public CompletableFuture<Assignment> join(String id, Map<String, String> metadata, Listener listener) {
                return callbacks.async(rosters.join(spec, id, metadata, listener), member -> member, Assignment::close);
            }

            @Override
            public CompletableFuture<Map<Integer, Member>> owners() {
                return callbacks.async(read());
            }
        };
    }

    @Override
    public String toString() {
        return spec.toString();
    }

    private CompletableFuture<Map<Integer, Member>> read() {
        return Futures.map(rosters.context.store().list(spec), PartitionsHandle::ownersIn);
    }

    /** A roster from an old snapshot may list an earlier owner beside the present one, which has the higher token. */
    private static Map<Integer, Member> ownersIn(RosterStore.Listing listing) {
        Map<Integer, Long> highestTokens = new HashMap<>();
        Map<Integer, Member> owners = new TreeMap<>();
        for (RosterStore.Entry entry : listing.entries()) {
            entry.tokens().forEach((partition, token) -> {
                if (token.equals(highestTokens.merge(partition, token, Math::max))) {
                    owners.put(partition, entry.member());
                }
            });
        }
        return Collections.unmodifiableMap(owners);
    }
}
