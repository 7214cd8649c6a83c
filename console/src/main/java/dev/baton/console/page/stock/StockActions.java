package dev.baton.console.page.stock;

import dev.baton.Durations;
import dev.baton.console.html.Field;
import dev.baton.console.html.Formats;
import dev.baton.console.operator.stock.StockOperations;
import dev.baton.console.web.Change;
import dev.baton.console.web.Visit;
import dev.baton.counter.OrderResult;
import dev.baton.counter.StockResult;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * The corrections of stock and orders. A form may be sent twice, by a second click or after a lost reply. So a change that
 * would count twice has a reference, which is made when its question is asked and goes with every sending of that form.
 */
final class StockActions {
    private static final String REFERENCE = "reference";
    private static final String RETENTION = "retention";
    private static final String DONE_BEFORE = "This was done before, and is not done again";

    private StockActions() {}

    static Change adjust(Visit visit) {
        String name = visit.required("name");
        String item = visit.required("item");
        return Change.of(
                        "Adjust the stock of " + StockOperations.describe(name, item) + "?",
                        "Adjust",
                        () -> outcome(
                                item,
                                stock(visit)
                                        .adjust(
                                                name,
                                                item,
                                                visit.requiredNumber("by"),
                                                visit.required(REFERENCE),
                                                Optional.empty())))
                .explainedBy("This changes what is available. Reserved and sold units stay as they are.")
                .asking(Field.text("by", "Add, or write off with a minus", "-3"))
                .asking(newReference());
    }

    static Change count(Visit visit) {
        String name = visit.required("name");
        String item = visit.required("item");
        return Change.of(
                        "Set " + StockOperations.describe(name, item) + " to what was counted?",
                        "Set",
                        () -> outcome(
                                item,
                                stock(visit)
                                        .count(
                                                name,
                                                item,
                                                visit.requiredNumber("counted"),
                                                visit.required(REFERENCE),
                                                Optional.empty())))
                .explainedBy(
                        "Count the reserved units too, and not the sold ones. What is not reserved becomes available.")
                .asking(Field.text("counted", "Units on the shelf", "120"))
                .asking(newReference());
    }

    static Change retire(Visit visit) {
        String name = visit.required("name");
        String item = visit.required("item");
        return Change.of("Take " + StockOperations.describe(name, item) + " off sale?", "Retire", () -> {
                    StockResult result = stock(visit).retire(name, item);
                    return result.outcome() == StockResult.Outcome.DUPLICATE
                            ? DONE_BEFORE
                            : "Retired " + item + ", and wrote off " + Formats.count(-result.change(), "unit");
                })
                .explainedBy(
                        "What is available is written off. Only a restock by the application brings the item back.")
                .destructive();
    }

    static Change clearCap(Visit visit) {
        String name = visit.required("name");
        String item = visit.required("item");
        return Change.of(
                        "Give a buyer the whole cap for " + StockOperations.describe(name, item) + " again?",
                        "Clear",
                        () -> {
                            String buyer = visit.required("buyer");
                            return "Cleared " + Formats.count(stock(visit).clearCap(name, buyer, item), "unit")
                                    + " from the cap of " + buyer;
                        })
                .explainedBy("The buyer's orders and the stock stay as they are.")
                .asking(Field.text("buyer", "Buyer", ""));
    }

    static Change cancel(Visit visit) {
        String name = visit.required("name");
        String id = visit.required("id");
        return Change.of(
                        "Cancel the reservation " + id + "?",
                        "Cancel order",
                        () -> outcome(
                                stock(visit).cancel(name, id, retention(visit)),
                                "Cancelled " + id + ", and its stock is available again"))
                .explainedBy("Its stock becomes available, and the application can no longer confirm it.")
                .asking(retentionField())
                .destructive();
    }

    static Change extend(Visit visit) {
        String name = visit.required("name");
        String id = visit.required("id");
        return Change.of("Extend the reservation " + id + "?", "Extend", () -> {
                    Duration time = Durations.parse(visit.required("for"));
                    stock(visit).extend(name, id, time);
                    return id + " stays reserved for at least " + Formats.duration(time);
                })
                .explainedBy("A reservation is never shortened.")
                .asking(Field.text("for", "From now, for", "15m").withInitial("15m"));
    }

    static Change refund(Visit visit) {
        String name = visit.required("name");
        String id = visit.required("id");
        return Change.of(
                        "Return all of order " + id + " to stock?",
                        "Refund",
                        () -> outcome(
                                stock(visit).refund(name, id, retention(visit)), "Returned all of " + id + " to stock"))
                .explainedBy("Its units can be sold again. No money moves.")
                .asking(retentionField())
                .destructive();
    }

    static Change refundPart(Visit visit) {
        String name = visit.required("name");
        String id = visit.required("id");
        String item = visit.required("item");
        return Change.of("Return some " + item + " of order " + id + " to stock?", "Refund", () -> {
                    long quantity = visit.requiredNumber("quantity");
                    OrderResult result = stock(visit)
                            .refundPart(name, id, Map.of(item, quantity), visit.required(REFERENCE), retention(visit));
                    return outcome(result, "Returned " + Formats.number(quantity) + " of " + item + " to stock");
                })
                .explainedBy(
                        "Those units can be sold again. No money moves. Clients of version 0.1 then fail on this order.")
                .asking(Field.text("quantity", "Quantity", "1"))
                .asking(newReference())
                .asking(retentionField())
                .destructive();
    }

    private static Field newReference() {
        return Field.text(REFERENCE, "Reference, under which it is done once", "")
                .withInitial("console-" + UUID.randomUUID());
    }

    private static Field retentionField() {
        return Field.text(RETENTION, "Keep the order's record for", "7d, or your application's retention");
    }

    private static Optional<Duration> retention(Visit visit) {
        return visit.optional(RETENTION).map(Durations::parse);
    }

    private static String outcome(String item, StockResult result) {
        return result.outcome() == StockResult.Outcome.DUPLICATE
                ? DONE_BEFORE
                : "Changed " + item + " by " + EntryParts.signed(result.change()) + ", to "
                        + Formats.number(result.available()) + " available";
    }

    private static String outcome(OrderResult result, String applied) {
        return result.outcome() == OrderResult.Outcome.DUPLICATE ? DONE_BEFORE : applied;
    }

    private static StockOperations stock(Visit visit) {
        return visit.operator().stock();
    }
}
