package dev.baton.cli.demo;

import dev.baton.Baton;
import java.util.List;

/**
 * A shop that uses every family, and that has the troubles which someone on call is asked about. It runs until it is closed.
 *
 * <p>What it stores stays bounded however long it runs, and whatever is done to it in the console. Each queue has a capacity,
 * old dead letters are purged, ids are kept for minutes, journals have a capacity, and names come from short lists.
 */
public final class HatShop implements AutoCloseable {
    /** Questions that the console can answer about this shop, and where to start. */
    public static final List<String> THINGS_TO_TRY = List.of(
            "Why is the customer acme refused?                  Limits: api",
            "Which export is stuck, where, and since when?      Queues: exports",
            "400 emails have died of two causes. Retry 200.     Queues: emails",
            "Is the daily report's schedule running?            Queues: reports",
            "Is a worker alive? This one is killed at times.    Queues: thumbnails",
            "Who holds the catalog, and the clean-up's lock?    Locks",
            "Who has reserved 14 top hats?                      Stock: warehouse",
            "What has happened to Ada's balance?                Ledgers: wallets",
            "Pause a queue, and watch its lag grow.             Queues: webhooks",
            "Page through 40 dead letters of 20 KB each.        Queues: imports");

    private final Baton baton;
    private final Chores chores = new Chores();

    private HatShop(Baton baton) {
        this.baton = baton;
    }

    /** Returns once everything that {@link #THINGS_TO_TRY} names is stored, or is about to be. */
    public static HatShop open(Instances instances) {
        HatShop shop = new HatShop(instances.start().client());
        try {
            new Traffic(shop.baton, shop.chores).start();
            new Sales(shop.baton, shop.chores).start();
            new Coordination(shop.baton, shop.chores).start();
            new FailingJobs(shop.baton, shop.chores).start();
            new Jobs(shop.baton, instances, shop.chores).start();
            return shop;
        } catch (RuntimeException e) {
            shop.close();
            throw e;
        }
    }

    /** Stops, and deletes its queues and journals. A few keys with its stock and accounts stay. */
    @Override
    public void close() {
        try (baton) {
            chores.close();
        }
    }
}
