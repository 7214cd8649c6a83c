package dev.baton.embedded;

import dev.baton.spi.ServerErrorException;

/** The four ways to say when a key expires, named as the options of {@code SET}. */
enum ExpiryUnit {
    EX(1000, true),
    PX(1, true),
    EXAT(1000, false),
    PXAT(1, false);

    private final long millisEach;
    private final boolean fromNow;

    ExpiryUnit(long millisEach, boolean fromNow) {
        this.millisEach = millisEach;
        this.fromNow = fromNow;
    }

    /** Returns milliseconds since the epoch. */
    long instant(long amount, Store store, Arguments args) {
        try {
            return Math.addExact(Math.multiplyExact(amount, millisEach), fromNow ? store.millis() : 0);
        } catch (ArithmeticException e) {
            throw invalid(args);
        }
    }

    /** As {@link #instant}, for the commands on strings, which take only a positive amount. */
    long positiveInstant(String amount, Store store, Arguments args) {
        long parsed = Numbers.parseInteger(amount);
        if (parsed <= 0) {
            throw invalid(args);
        }
        return instant(parsed, store, args);
    }

    /** Returns a key's expiry in this unit, rounded: -1 if it has none, and -2 if the key does not exist. */
    long read(Store store, String key) {
        long left = store.timeToLive(key);
        return left < 0 ? left : (left + (fromNow ? 0 : store.millis()) + millisEach / 2) / millisEach;
    }

    private static ServerErrorException invalid(Arguments args) {
        return Commands.error("ERR invalid expire time in '" + args.command() + "' command");
    }
}
