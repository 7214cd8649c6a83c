package dev.baton.console.web;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import java.util.Objects;

/**
 * Slows down the guessing of the password, from one address and from all together. An attempt past a limit is refused unread,
 * and holds no thread. It is kept in memory, so that an operator can sign in while the server is down.
 */
final class GuessLimit {
    static final Duration PAUSE_FOR_ONE_ADDRESS = Duration.ofSeconds(10);

    private static final int BURST_FOR_ONE_ADDRESS = 5;
    private static final Duration PAUSE_FOR_ALL = Duration.ofSeconds(1);
    private static final int BURST_FOR_ALL = 30;
    private static final int MOST_ADDRESSES = 1000;

    private final Ticker ticker;

    /** Each guess adds a pause to a debt, which time pays off. These are the times at which the debts will be paid. */
    private final Cache<String, Long> paidAtByAddress =
            CacheBuilder.newBuilder().maximumSize(MOST_ADDRESSES).build();

    private long paidAtForAll;

    GuessLimit(Ticker ticker) {
        this.ticker = ticker;
        paidAtForAll = ticker.read();
    }

    /** Returns whether an address may try now, and counts that as a wrong guess if so. */
    synchronized boolean tryGuess(String address) {
        long now = ticker.read();
        long ownDebt = Math.max(0, Objects.requireNonNullElse(paidAtByAddress.getIfPresent(address), now) - now)
                + PAUSE_FOR_ONE_ADDRESS.toNanos();
        long commonDebt = Math.max(0, paidAtForAll - now) + PAUSE_FOR_ALL.toNanos();
        if (ownDebt > BURST_FOR_ONE_ADDRESS * PAUSE_FOR_ONE_ADDRESS.toNanos()
                || commonDebt > BURST_FOR_ALL * PAUSE_FOR_ALL.toNanos()) {
            return false;
        }
        paidAtByAddress.put(address, now + ownDebt);
        paidAtForAll = now + commonDebt;
        return true;
    }

    /** Takes back an attempt that was right, so that a team behind one proxy can all sign in. */
    synchronized void forgive(String address) {
        paidAtByAddress.asMap().computeIfPresent(address, (same, paidAt) -> paidAt - PAUSE_FOR_ONE_ADDRESS.toNanos());
        paidAtForAll -= PAUSE_FOR_ALL.toNanos();
    }
}
