package dev.baton.core.fleet;

import dev.baton.core.async.Callbacks;
import dev.baton.core.async.Timing;
import dev.baton.core.common.Events;
import dev.baton.core.common.Ids;
import dev.baton.core.store.PrimaryStatus;
import dev.baton.core.store.RosterStore;

/** What the members of one client work with. */
record FleetContext(
        RosterStore store, PrimaryStatus primaries, Timing timing, Callbacks callbacks, Events events, Ids ids) {}
