package dev.baton.core.lock;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.DAYS;

import com.google.common.collect.Lists;
import dev.baton.UnavailableException;
import dev.baton.core.async.Futures;
import dev.baton.core.async.PartialWrites;
import dev.baton.core.store.Grant;
import dev.baton.core.store.Ticket;
import dev.baton.core.wait.Wait;
import dev.baton.lock.ReplicationException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Moves grants to new tickets, with their tokens: from an exported text, or from a writer to a reader. */
final class LeaseTransfers {

    private LeaseTransfers() {}

    static CompletableFuture<Optional<LeaseHandle>> importLease(LockContext context, String text) {
        List<Ticket> tickets = context.store.readExport(
                requireNonNull(text, "text").strip(),
                context.timing.environment().processName());

        // A server that has restarted may offer an export again that has been imported already.
        return transfer(context, tickets, /* waitsOutPause= */ true);
    }

    static CompletableFuture<Optional<LeaseHandle>> downgrade(LockContext context, LeaseHandle write) {
        HeldLease part = write.parts.get(0);
        if (!part.detachForTransfer()) {
            return completedFuture(Optional.empty());
        }
        CompletableFuture<Optional<LeaseHandle>> read = transfer(
                context,
                List.of(new Ticket(part.ticket.spec().weighing(1), part.ticket.id())),
                /* waitsOutPause= */ false);
        Futures.when(read, lease -> {}, failure -> part.releaseInBackground(true));
        return read;
    }

    /** Each of {@code old} has the id that is given up, and the spec that is wanted. */
    private static CompletableFuture<Optional<LeaseHandle>> transfer(
            LockContext context, List<Ticket> old, boolean waitsOutPause) {
        Throwable acquiredAt = LeaseHandle.here();
        String name = LockHandle.nameOf(Lists.transform(old, Ticket::spec));
        Wait<Optional<LeaseHandle>> result = new Wait<>();
        if (!context.waits.admit("the lease on \"" + name + "\"", result)) {
            return result;
        }
        List<CompletableFuture<Optional<HeldLease>>> steps =
                old.stream().map(each -> transfer(context, each, waitsOutPause)).toList();
        Runnable giveBack = () -> steps.forEach(step -> step.thenAccept(part -> part.ifPresent(HeldLease::giveBack)));
        Futures.when(
                PartialWrites.all(steps),
                answers -> {
                    List<HeldLease> parts = answers.stream()
                            .flatMap(Optional::stream)
                            .filter(HeldLease::isHeld)
                            .toList();
                    if (parts.size() < old.size()
                            || !result.complete(Optional.of(new LeaseHandle(context, name, parts, acquiredAt)))) {
                        giveBack.run();
                        result.complete(Optional.empty());
                    }
                },
                failure -> {
                    giveBack.run();
                    result.completeExceptionally(failure);
                });
        return result;
    }

    private static CompletableFuture<Optional<HeldLease>> transfer(
            LockContext context, Ticket old, boolean waitsOutPause) {
        Ticket ticket = context.store.newTicket(old.spec(), context.ids.next());
        CompletableFuture<Optional<Grant>> call = context.store.transfer(ticket, old.id(), waitsOutPause);
        Futures.when(call, grant -> {}, failure -> {
            if (failure instanceof ReplicationException || !(failure instanceof UnavailableException)) {
                // The grant may have been extended before it came here, and by how much is not known.
                context.releases.release(ticket, context.timing.now() + DAYS.toNanos(1));
            }
        });

        return call.thenApply(answer -> answer.map(
                grant -> context.leases.hold(ticket, grant, old.spec().renewalInterval())));
    }
}
