package dev.baton.core.call;

import static java.util.Objects.requireNonNull;

import dev.baton.lua.Program;
import java.util.ArrayList;
import java.util.List;

/**
 * The calls that go to the server as one script call. Each keeps its own deadline. A <em>combined</em> batch has parts on
 * several objects, and a part may leave it.
 */
final class Batch {
    private static final int ENTRIES_PER_UNIT_OF_WORK = 8;

    /** It stands for them all in whatever their routes have in common. */
    final Call<?> first;

    final boolean isCombined;
    final Program script;
    final Route.Effect effect;
    final long lastDeadline;

    /** Its share of the {@link SendWindow}, or 0 for renewals and releases, which never wait for that. */
    final int work;

    final int bytes;

    /** The list is never changed. The exchange replaces it, under its monitor. */
    private volatile List<Part> parts;

    Batch(List<Part> parts) {
        this.parts = parts;
        first = parts.get(0).first;
        isCombined = parts.size() > 1;
        script = isCombined ? requireNonNull(first.combinedScript) : first.route.script();
        effect = first.route.effect();
        long last = 0;
        int entries = 0;
        int payload = 0;
        for (Part part : parts) {
            entries += part.entries;
            for (Call<?> call : part.calls) {
                last = Math.max(last, call.deadline);
                payload += call.bytes;
            }
        }
        lastDeadline = last;
        bytes = payload;
        work = effect.isUpkeep() ? 0 : parts.size() + entries / ENTRIES_PER_UNIT_OF_WORK;
    }

    /** Returns the parts that have not left. */
    List<Part> parts() {
        return parts;
    }

    /** Returns whether the part was still there. */
    boolean remove(Part part) {
        List<Part> rest = new ArrayList<>(parts);
        boolean wasThere = rest.remove(part);
        parts = rest;
        return wasThere;
    }

    /** Returns whether every call has been withdrawn or has ended. */
    boolean isUnwanted() {
        return parts.stream().flatMap(part -> part.calls.stream()).allMatch(Call::isDone);
    }

    /** Returns the first deadline after a time that is before the last. */
    long nextDeadline(long now) {
        long next = lastDeadline;
        for (Part part : parts) {
            for (Call<?> call : part.calls) {
                if (call.deadline > now) {
                    next = Math.min(next, call.deadline);
                }
            }
        }
        return next;
    }

    /** Fails the unanswered calls whose deadlines are no later than {@code time}. */
    void failThoseDueBy(long time, CallFailure failure) {
        for (Part part : parts) {
            for (Call<?> call : part.calls) {
                if (call.deadline <= time) {
                    call.fail(failure);
                }
            }
        }
    }
}
