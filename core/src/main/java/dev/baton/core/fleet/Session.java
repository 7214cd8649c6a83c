package dev.baton.core.fleet;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.MoreExecutors;
import dev.baton.ConfigurationException;
import dev.baton.UnavailableException;
import dev.baton.core.async.Futures;
import dev.baton.core.async.Timers;
import dev.baton.core.async.Timing;
import dev.baton.core.lock.WindDown;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.RosterStore.Action;
import dev.baton.core.store.RosterStore.Census;
import dev.baton.core.store.RosterStore.Change;
import dev.baton.core.store.RosterStore.Changed;
import dev.baton.core.store.RosterStore.Renewed;
import dev.baton.core.store.RosterStore.Revision;
import dev.baton.core.store.RosterStore.Seat;
import dev.baton.fleet.Partitions;
import dev.baton.lock.ReplicationException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One unbroken stay of a member on a roster, under one seat.
 *
 * <p>One renewal keeps the seat and all its partitions. Its answer says how many partitions each member holds, if that has
 * changed. The session works out its own {@linkplain Shares share} from that, revokes what it has above it, and asks for
 * free partitions if it has less. Nobody takes a partition from a live member, so a wrong or late view can only make the
 * spread uneven for a moment.
 *
 * <p>A change states all that the session holds, and is sent until it is answered, one change at a time. A renewal names
 * the last answer. So a server that has forgotten a change does not renew, and the session restores its seat while grants
 * are paused.
 *
 * <p>A session that has ended here goes on renewing on the server until its revocations have finished, and then leaves.
 *
 * <p>Its events run one at a time, on whichever thread brings them, and none blocks.
 */
final class Session {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);

    /** A member with partitions renews this often, which stands in for lost hints. */
    private static final long USUAL_INTERVAL = SECONDS.toNanos(1);

    /**
     * A change reads all the members, and so does each one's next renewal. So a member rests this long for each of them
     * between two changes, and between two renewals. The whole fleet then makes about 100 of either in a second, and does
     * not swamp the server when it starts at once.
     */
    private static final long REST_PER_MEMBER = MILLISECONDS.toNanos(10);

    private static final long LEAVE_RETRY_PAUSE = MILLISECONDS.toNanos(250);

    private enum Phase {
        JOINING,
        LIVE,
        /** It has ended here, and its revocations are running. */
        WINDING_DOWN,
        OVER
    }

    /** Completes with the answer to the join. */
    final CompletableFuture<Boolean> joined = new CompletableFuture<>();

    /** Completes once it is over, and the first try to tell the server has ended. */
    final CompletableFuture<Boolean> left = new CompletableFuture<>();

    final Validity validity;
    final Holdings holdings;

    private final FleetContext context;
    private final Timing timing;
    private final Seat seat;
    private final ObjectName roster;
    private final int partitions;
    private final long term;
    private final Executor events = MoreExecutors.newSequentialExecutor(MoreExecutors.directExecutor());
    private final CompletableFuture<Boolean> over = new CompletableFuture<>();

    private Phase phase = Phase.JOINING;
    private Revision revision = Revision.NONE;
    private long requests;
    private @Nullable Change unanswered;
    private Optional<Census> census = Optional.empty();
    private boolean grantsPaused;
    private Timers.@Nullable Timer timer;
    private long followsHintsFrom;
    private long changesFrom;

    Session(FleetContext context, Seat seat, Partitions.Listener listener) {
        this.context = context;
        this.seat = seat;
        timing = context.timing();
        roster = seat.spec().object();
        partitions = seat.spec().partitions();
        term = seat.spec().options().term().toNanos();
        followsHintsFrom = timing.now();
        changesFrom = timing.now();
        validity = new Validity(timing.timers());
        holdings = new Holdings(context, listener, validity, events, this::proceed);
        Futures.when(holdings.work.finished, () -> events.execute(this::leave));
    }

    void join() {
        events.execute(() -> {
            if (phase == Phase.JOINING) {
                request(Action.JOIN, 0);
            }
        });
    }

    /** Asks the server now, because it may have forgotten the roster. */
    void verify() {
        events.execute(() -> renewWithin(0));
    }

    /** Asks the server soon, because the roster has changed. */
    void followHint() {
        events.execute(() -> renewWithin(Math.max(0, followsHintsFrom - timing.now())));
    }

    /** Ends its leases at once, and leaves when their revocations have finished. */
    void end() {
        validity.end();
        events.execute(this::windDown);
    }

    /** As {@link #end}, for a client that is closing. The future completes in a bounded time, once nothing more is sent. */
    CompletableFuture<?> endForClosing() {
        WindDown windDown = new WindDown();
        windDown.waitFor(holdings.work);
        Futures.when(
                windDown.begin(timing.timers()),
                inTime -> events.execute(inTime ? this::leave : this::leaveToTerm),
                failure -> {});
        end();
        windDown.skipDeadWork(timing.timers());
        return over;
    }

    private void renewWithin(long nanos) {
        long time = timing.now() + nanos;
        long due = phase == Phase.LIVE ? Math.min(time, validity.until()) : time;
        if ((phase == Phase.LIVE || phase == Phase.WINDING_DOWN) && (timer == null || due < timer.time())) {
            cancelTimer();
            timer = timing.timers().at(due, () -> events.execute(() -> timerFired(due)));
        }
    }

    private void cancelTimer() {
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
    }

    private void timerFired(long due) {
        if (timer == null || timer.time() != due) {
            return;
        }
        timer = null;
        if (!validity.holds()) {
            lose("its term has run out");
        }
        renewWithin(interval());
        if (unanswered != null && phase != Phase.OVER) {
            send(unanswered);
        }
        // A change may be held up where a renewal is not, as on a slot that is migrating.
        if (!isRestoring() && phase != Phase.OVER) {
            renew();
        }
    }

    private long interval() {
        return partitions == 0 ? term / 3 : Math.min(term / 3, Math.max(USUAL_INTERVAL, rest()));
    }

    private long rest() {
        return census.map(seen -> seen.counts().size()).orElse(0) * REST_PER_MEMBER;
    }

    private boolean isRestoring() {
        return unanswered != null && unanswered.action() == Action.RESTORE;
    }

    private void renew() {
        Revision asked = revision;
        Optional<Census> known = census;
        followsHintsFrom = timing.now() + rest();
        call(
                context.store().renew(seat, asked, known),
                answer -> {
                    if (asked.equals(revision) && !isRestoring()) {
                        answer.ifPresentOrElse(this::renewed, this::restoreIfAllowed);
                    }
                },
                failure -> renewSoon());
    }

    private void renewSoon() {
        renewWithin(Math.min(term / 10, Math.max(USUAL_INTERVAL, rest())));
    }

    private void renewed(Renewed answer) {
        validity.extendTo(answer.validUntil());
        grantsPaused = answer.grantsPaused();
        if (answer.census().isPresent()) {
            census = answer.census();
        }
        proceed();
    }

    private void request(Action action, int wanted) {
        long epoch = census.map(Census::epoch).orElse(0L);
        Change change = new Change(action, ++requests, revision, holdings.tokens(), wanted, epoch);
        unanswered = change;
        send(change);
    }

    private void send(Change change) {
        call(
                context.store().change(seat, change),
                answer -> {
                    if (change.equals(unanswered)) {
                        answer.ifPresentOrElse(changed -> changed(change, changed), () -> notChanged(change));
                    }
                },
                failure -> {
                    if (change.action() == Action.JOIN) {
                        failToJoin(failure);
                    } else if (change.action() == Action.RESTORE && failure instanceof ConfigurationException) {
                        lose(String.valueOf(failure.getMessage()));
                    } else {
                        renewSoon();
                    }
                });
    }

    private void changed(Change change, Changed answer) {
        unanswered = null;
        revision = answer.revision();
        long validUntil = answer.renewed().validUntil();
        Map<Integer, Long> granted =
                Maps.filterKeys(answer.tokens(), partition -> !change.tokens().containsKey(partition));
        // A grant that is not taken goes back with the next change.
        boolean hasMostOfItsTerm = validUntil - timing.now() > term / 2;
        if (!granted.isEmpty() && hasMostOfItsTerm && validity.holds() && trustsGrants()) {
            // A renewal that has overtaken this answer may have come from a server that has forgotten the grant.
            validity.setTo(validUntil);
            holdings.assign(granted);
        }
        if (phase == Phase.JOINING) {
            validity.extendTo(validUntil);
            phase = Phase.LIVE;
            joined.complete(true);
        }
        renewed(answer.renewed());
        renewWithin(Math.min(interval(), Math.max(0, validUntil - timing.now()) / 3));
    }

    private void notChanged(Change change) {
        switch (change.action()) {
            case JOIN -> throw new IllegalStateException("Only a session that has left is refused its first request");
            case UPDATE -> restoreIfAllowed();
            case RESTORE -> lose("another member has one of its partitions");
        }
    }

    private void restoreIfAllowed() {
        Revision missed = revision;
        Consumer<Boolean> decide = allowed -> {
            if (!missed.equals(revision) || isRestoring()) {
                return;
            }
            if (allowed) {
                request(Action.RESTORE, 0);
            } else {
                lose("the server no longer has it");
            }
        };
        call(context.primaries().allowsRestoring(roster), decide, unchecked -> decide.accept(false));
    }

    private boolean trustsGrants() {
        return !context.primaries().distrustsGrants(roster);
    }

    /** Takes the next step that the last answer, or a revocation that has finished, makes possible. */
    private void proceed() {
        if (phase == Phase.WINDING_DOWN && holdings.size() == 0) {
            leave();
        } else if (phase == Phase.LIVE && !validity.holds()) {
            lose("its term has run out");
        } else if (phase == Phase.LIVE && unanswered == null) {
            census.filter(seen -> seen.counts().containsKey(seat.id())).ifPresent(this::moveTowardsShare);
        }
    }

    private void moveTowardsShare(Census seen) {
        int wanted = 0;
        // During a pause the roster may lack members, or list some that have gone.
        if (!grantsPaused && trustsGrants()) {
            int share = Shares.of(partitions, seen.counts()).getOrDefault(seat.id(), 0);
            int taken = seen.counts().values().stream().mapToInt(count -> count).sum();
            holdings.revokeAbove(share);
            wanted = holdings.isResting() ? 0 : Math.max(0, Math.min(share - holdings.size(), partitions - taken));
        }
        if (wanted == 0 && holdings.size() == seen.counts().getOrDefault(seat.id(), 0)) {
            return;
        }
        if (timing.now() < changesFrom) {
            renewWithin(changesFrom - timing.now());
        } else {
            changesFrom = timing.now() + rest();
            request(Action.UPDATE, wanted);
        }
    }

    private void failToJoin(Throwable failure) {
        boolean isRefused = failure instanceof ConfigurationException
                || (failure instanceof UnavailableException && !(failure instanceof ReplicationException));
        joined.completeExceptionally(failure);
        if (isRefused) {
            stop();
            over.complete(true);
            left.complete(true);
        } else {
            leave();
        }
    }

    private void lose(String why) {
        if (phase == Phase.LIVE && !validity.wasEnded()) {
            LOG.warn("{} has lost its place in {}, and will join again: {}", seat.memberId(), roster, why);
            context.events().tell(listener -> listener.onLeaseLost(roster.name()));
        }
        windDown();
    }

    private void windDown() {
        validity.end();
        if (phase == Phase.JOINING || phase == Phase.LIVE) {
            phase = Phase.WINDING_DOWN;
            holdings.revokeAbove(0);
            proceed();
        }
    }

    private void leave() {
        if (phase != Phase.OVER) {
            stop();
            // A request that is still on its way may renew the seat as late as the call timeout allows.
            sendLeave(timing.now() + term + timing.callTimeout().toNanos());
            over.complete(true);
        }
    }

    private void sendLeave(long runsOut) {
        Futures.when(context.store().leave(seat), left::complete, failure -> {
            left.complete(false);
            if (timing.now() < runsOut) {
                timing.timers().after(LEAVE_RETRY_PAUSE, () -> sendLeave(runsOut));
            }
        });
    }

    /** A process that is shutting down may well finish its work, and the term ends if it does not. */
    private void leaveToTerm() {
        if (phase != Phase.OVER) {
            LOG.warn(
                    "{} has not finished revoking its {}, and the next owners may start when its term is over",
                    seat.memberId(),
                    roster);
            stop();
            over.complete(true);
            left.complete(false);
        }
    }

    private void stop() {
        phase = Phase.OVER;
        validity.end();
        cancelTimer();
        holdings.work.finish();
    }

    /** Has a call's outcome handled as one of this session's events, unless the session is over by then. */
    private <T> void call(CompletableFuture<T> call, Consumer<T> onAnswer, Consumer<Throwable> onFailure) {
        if (partitions > 0) {
            context.primaries().noteTerm(seat.spec().options().term());
        }
        Futures.when(
                call,
                answer -> unlessOver(() -> onAnswer.accept(answer)),
                failure -> unlessOver(() -> onFailure.accept(failure)));
    }

    private void unlessOver(Runnable event) {
        events.execute(() -> {
            if (phase != Phase.OVER) {
                event.run();
            }
        });
    }
}
