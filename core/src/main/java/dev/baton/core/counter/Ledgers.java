package dev.baton.core.counter;

import dev.baton.core.async.Callbacks;
import dev.baton.core.async.Timing;
import dev.baton.core.store.LedgerStore;
import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.Stores;
import dev.baton.counter.Ledger;
import java.time.Duration;

/** Makes a client's ledgers. */
public final class Ledgers {
    private final Stores stores;
    private final Callbacks callbacks;
    private final Timing timing;
    private final Versions versions;
    private final LapseSweeps sweeps;

    public Ledgers(Stores stores, Callbacks callbacks, Timing timing, Versions versions) {
        this.stores = stores;
        this.callbacks = callbacks;
        this.timing = timing;
        this.versions = versions;
        sweeps = new LapseSweeps(timing.realTime());
    }

    public Ledger ledger(String name) {
        return ledger(ObjectKind.LEDGER.named(name), CounterHandle.DEFAULT_RETENTION);
    }

    Ledger ledger(ObjectName name, Duration retention) {
        LedgerStore store = stores.ledger(name, retention, versions.witness(name));
        return new LedgerHandle(this, new LedgerOperations(callbacks.direct(), name, store, timing, versions, sweeps));
    }
}
