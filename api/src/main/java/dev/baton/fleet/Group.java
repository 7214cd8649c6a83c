package dev.baton.fleet;

import dev.baton.ConfigurationException;
import dev.baton.Registration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The live instances that have joined under one name, 500 at most. One that dies leaves when its term ends. */
public interface Group {
    /** Returns this group's name. */
    String name();

    /** Joins with no metadata, as {@link #join(String, Map)} does. */
    default Membership join(String id) {
        return join(id, Map.of());
    }

    /**
     * Joins, and returns once others can see the member. If this throws, it does not stay a member.
     *
     * @param id any text of 1 byte to 1 KiB. Of live members with one id, such as a process that has restarted and its
     *     predecessor, only the last to join is listed
     * @param metadata keys and values of up to 1 KiB in all
     * @throws ConfigurationException if the group is full
     */
    Membership join(String id, Map<String, String> metadata);

    /** Returns the live members at one moment, in the order of their ids. */
    List<Member> members();

    /**
     * Tells {@code observer} the live members now, and then within about a second of each change, on the executor and in
     * order. Changes within one second may come as one, so a member that stays for less may be missed.
     */
    Registration observe(Consumer<List<Member>> observer);

    /** Returns the asynchronous form. */
    Async async();

    /** The operations of a {@link Group}, without blocking. */
    interface Async {
        /** As {@link Group#join(String)}. */
        default CompletableFuture<Membership> join(String id) {
            return join(id, Map.of());
        }

        /** As {@link Group#join(String, Map)}. If the future is cancelled, the member leaves. */
        CompletableFuture<Membership> join(String id, Map<String, String> metadata);

        /** As {@link Group#members}. */
        CompletableFuture<List<Member>> members();
    }
}
