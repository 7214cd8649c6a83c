package dev.baton.counter;

/** An account of a {@link Ledger} at one moment. */
public interface Account {
    /** Returns its name. */
    String name();

    /** Returns its balance, which includes what is held. */
    long balance();

    /** Returns the part of the balance that open holds have set aside. */
    long held();

    /** Returns what other accounts' open holds will bring it if they are captured in full. */
    long incoming();

    /** Returns how low {@link #available} may fall, which is zero or less. */
    long floor();

    /** Returns the balance without what is held. */
    default long available() {
        return balance() - held();
    }
}
