package dev.baton.core.call;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.baton.core.async.Timing;
import dev.baton.core.common.Ids;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes a batch's calls as a new {@link Copy}, with a receipt of its own and a deadline on the server's clock. */
record CopyBuilder(Timing timing, ServerClock serverClock, CallKeys keys, Ids ids) {
    /** Leaves out the calls that have timed out or been withdrawn, and returns null if none is left. */
    @Nullable
    Copy build(Batch batch) {
        long built = timing.now();
        long stamp = serverClock.estimate(batch.first.slot, built);
        long now = timing.realTime().now();
        List<Copy.Section> sections = new ArrayList<>(batch.parts().size());
        long deadline = now;
        for (Part part : batch.parts()) {
            Copy.Section section = stillWanted(part, now);
            if (!section.calls().isEmpty()) {
                sections.add(section);
                deadline = Math.max(deadline, section.deadline());
            }
        }
        if (sections.isEmpty()) {
            return null;
        }

        Request request = new Request(stamp);
        for (String arg : batch.first.route.args()) {
            request.arg(arg);
        }
        batch.first.header.accept(request);
        String receiptOwner = batch.first.receiptOwner;
        if (batch.isCombined) {
            addParts(request, sections, deadline);
            receiptOwner = keys.proofKey(ids.client());
            request.key(receiptOwner);
        } else {
            addKeysAndEntries(request, sections.get(0));
        }
        if (batch.effect == Route.Effect.WITH_RECEIPT) {
            request.key(keys.receipt(receiptOwner, ids.next()));
        }
        if (batch.script.takesAbsentKey()) {
            request.key(keys.absentKeyBeside(batch.first.route.keys().get(0)));
        }
        long serverDeadline = stamp + NANOSECONDS.toMicros(deadline - now);
        return new Copy(sections, request, built, stamp, serverDeadline, serverDeadline);
    }

    private static Copy.Section stillWanted(Part part, long now) {
        List<Call<?>> included = new ArrayList<>(part.calls.size());
        long deadline = Long.MAX_VALUE;
        for (Call<?> call : part.calls) {
            if (call.deadline > now && call.markSent()) {
                included.add(call);
                deadline = Math.min(deadline, call.deadline);
            }
        }
        return new Copy.Section(part, included, deadline);
    }

    /** See {@code include/parts.lua}. A part's deadline is relative, so that a copy can move them all at once. */
    private static void addParts(Request request, List<Copy.Section> sections, long lastDeadline) {
        for (Copy.Section section : sections) {
            long soonerMicros = NANOSECONDS.toMicros(lastDeadline - section.deadline() + 999);
            request.arg(soonerMicros).counted(() -> addKeysAndEntries(request, section));
        }
    }

    private static void addKeysAndEntries(Request request, Copy.Section section) {
        for (String key : section.part().first.route.keys()) {
            request.key(key);
        }
        for (Call<?> call : section.calls()) {
            call.encode.accept(request);
        }
    }
}
