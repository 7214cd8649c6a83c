package dev.baton.cli.demo;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.baton.Baton;
import dev.baton.counter.Inventory;
import dev.baton.counter.Ledger;
import dev.baton.counter.Order;
import dev.baton.counter.OrderResult;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Shoppers reserve hats and pay from their wallets. Some walk away, and their reservations and holds lapse. */
final class Sales {
    private static final Duration RETENTION = ofMinutes(10);
    private static final Duration TIME_TO_PAY = ofMinutes(1);
    private static final int JOURNAL_CAPACITY = 5000;
    private static final int FULL_SHELF = 120;
    private static final int FULL_WALLET = 500;
    private static final int PRICE = 35;
    private static final String TILL = "shop";

    /** So many top hats are always reserved, by two buyers. */
    private static final int FOR_THE_THEATRE = 10;

    private static final int FOR_THE_WEDDING = 4;

    private final Chores chores;
    private final Inventory warehouse;
    private final Ledger wallets;
    private final AtomicLong lastNumber = new AtomicLong(1000);

    Sales(Baton baton, Chores chores) {
        this.chores = chores;
        warehouse = baton.inventory("warehouse").withRetention(RETENTION);
        wallets = baton.ledger("wallets").withRetention(RETENTION);
    }

    void start() {
        warehouse.journal().enable(JOURNAL_CAPACITY);
        chores.closeLater(warehouse.journal()::disable);
        wallets.journal().enable(JOURNAL_CAPACITY);
        chores.closeLater(wallets.journal()::disable);
        Chance.HATS.forEach(hat -> warehouse.stockIfAbsent(hat, Chance.between(FULL_SHELF / 4, FULL_SHELF)));
        warehouse.stockIfAbsent("top-hat", FOR_THE_THEATRE + FOR_THE_WEDDING);
        wallets.open(TILL);
        for (String shopper : Chance.SHOPPERS) {
            wallets.open(shopper);
            wallets.deposit(nextId("top-up"), shopper, FULL_WALLET);
        }

        chores.repeat(ofMinutes(5), () -> {
            keepReserved(Order.of("order-17", "royal-theatre", "top-hat", FOR_THE_THEATRE));
            keepReserved(Order.of("order-18", "dagny", "top-hat", FOR_THE_WEDDING));
        });
        chores.repeat(ofSeconds(1), this::sell);
        chores.repeat(ofSeconds(5), this::restockAndTopUp);
        chores.repeat(ofMinutes(1), this::acknowledgeLapses);
    }

    private void keepReserved(Order order) {
        warehouse.reserve(order, ofHours(1));
        warehouse.extend(order.id(), ofHours(1));
    }

    private void sell() throws InterruptedException {
        String shopper = Chance.oneOf(Chance.SHOPPERS);
        int hats = Chance.between(1, 3);
        Order order = Order.of(nextId("order"), shopper, Chance.oneOf(Chance.HATS), hats);
        if (warehouse.reserve(order, TIME_TO_PAY).outcome() != OrderResult.Outcome.APPLIED) {
            return;
        }
        boolean canPay = wallets.account(shopper)
                .filter(wallet -> wallet.available() >= (long) hats * PRICE)
                .isPresent();
        if (!canPay) {
            warehouse.cancel(order.id());
            return;
        }
        wallets.hold(order.id(), shopper, TILL, (long) hats * PRICE, TIME_TO_PAY);
        boolean walksAway = Chance.percent(15);
        if (walksAway) {
            return;
        }
        Chance.workFor(ofSeconds(1));
        wallets.capture(order.id());
        warehouse.confirm(order.id());
        if (Chance.percent(5)) {
            warehouse.refund(order.id());
            wallets.transfer("refund-of-" + order.id(), TILL, shopper, (long) hats * PRICE);
        }
    }

    private void restockAndTopUp() {
        String hat = Chance.oneOf(Chance.HATS);
        if (warehouse
                .stock(hat)
                .filter(stock -> stock.available() < FULL_SHELF / 4)
                .isPresent()) {
            warehouse.adjust(nextId("delivery"), hat, FULL_SHELF);
        }
        String shopper = Chance.oneOf(Chance.SHOPPERS);
        if (wallets.balance(shopper).orElse(FULL_WALLET) < FULL_WALLET / 2) {
            wallets.deposit(nextId("top-up"), shopper, FULL_WALLET);
        }
    }

    /** A lapsed order stays open until someone has seen it. */
    private void acknowledgeLapses() {
        warehouse
                .lapsed(100)
                .forEach(lapsed -> warehouse.acknowledgeLapse(lapsed.order().id()));
    }

    private String nextId(String kind) {
        return kind + "-" + lastNumber.incrementAndGet();
    }
}
