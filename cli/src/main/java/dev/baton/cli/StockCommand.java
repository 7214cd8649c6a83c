package dev.baton.cli;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.baton.cli.Output.row;
import static dev.baton.cli.StockRows.describe;
import static dev.baton.cli.StockRows.entryRow;
import static dev.baton.cli.StockRows.noItem;
import static dev.baton.cli.StockRows.noOrder;
import static dev.baton.cli.StockRows.orderRow;
import static dev.baton.cli.StockRows.resultRow;
import static dev.baton.cli.StockRows.stockRow;
import static dev.baton.internal.Checks.MOST_ITEMS;
import static java.util.stream.Collectors.toMap;

import com.google.common.primitives.Longs;
import dev.baton.core.store.ObjectKind;
import dev.baton.counter.Inventory;
import dev.baton.counter.OrderResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Reads and corrects inventories, and lets one go on after a loss. */
@Command(
        name = "stock",
        description = "Shows and corrects stock and orders.",
        footer = {
            "",
            "Examples:",
            "  baton stock show shop hat",
            "  baton stock order shop order-17",
            "  baton stock adjust shop hat --by -3 --id breakage-4",
            "  baton stock refund shop order-17 --id return-2 --item hat=1",
            "  baton stock statement shop hat --max 20"
        })
final class StockCommand extends OperatorCommand {
    /** The options of a partial refund, which go together. */
    static final class Part {
        @Option(names = "--id", required = true, description = "The refund's id, which makes it safe to repeat.")
        String id = "";

        @Option(
                names = "--item",
                required = true,
                paramLabel = "ITEM=QUANTITY",
                description = "What to refund. Repeat it for each item.")
        List<String> items = new ArrayList<>();

        /** The last equals sign parts the two, since an item's name may have one. */
        Map<String, Long> quantities() {
            Map<String, Long> quantities = new TreeMap<>();
            for (String text : items) {
                int sign = text.lastIndexOf('=');
                Long quantity = sign < 0 ? null : Longs.tryParse(text.substring(sign + 1));
                checkArgument(quantity != null, "--item must be ITEM=QUANTITY, but is \"%s\"", text);
                checkArgument(
                        quantities.put(text.substring(0, sign), quantity) == null,
                        "--item names \"%s\" twice",
                        text.substring(0, sign));
            }
            return quantities;
        }
    }

    /** The option of a command that writes a record. The server does not know the application's setting. */
    static final class Retention {
        @Option(
                names = "--retention",
                paramLabel = "TIME",
                description = "How long the id, and a refunded order, are kept. Give your application's. Default: 7d.")
        @Nullable
        Duration time;

        Inventory on(Inventory shop) {
            return time == null ? shop : shop.withRetention(time);
        }
    }

    @Command(description = "Lists the items of every inventory.")
    void list() {
        print(session -> session.catalog.names(ObjectKind.INVENTORY).stream().flatMap(name -> {
            Inventory shop = session.baton.inventory(name);
            return Pages.all(shop.items(MOST_ITEMS), cursor -> shop.items(cursor, MOST_ITEMS))
                    .collect(toMap(Inventory.Item::name, item -> item, (earlier, later) -> later, TreeMap::new))
                    .values()
                    .stream()
                    .map(item -> stockRow(name, item.name(), item));
        }));
    }

    @Command(description = "Shows an item's quantities.")
    void show(@Parameters(paramLabel = "NAME") String name, @Parameters(paramLabel = "ITEM") String item) {
        printFrom(
                name, shop -> Stream.of(stockRow(name, item, shop.stock(item).orElseThrow(() -> noItem(name, item)))));
    }

    @Command(description = "Shows an order.")
    void order(@Parameters(paramLabel = "NAME") String name, @Parameters(paramLabel = "ID") String id) {
        printFrom(name, shop -> Stream.of(orderRow(shop.order(id).orElseThrow(() -> noOrder(name, id)))));
    }

    @Command(description = "Lists an inventory's reservations, the next to lapse first.")
    void reservations(@Parameters(paramLabel = "NAME") String name) {
        printFrom(
                name,
                shop -> Pages.all(shop.reservations(MOST_ITEMS), cursor -> shop.reservations(cursor, MOST_ITEMS))
                        .map(StockRows::orderRow));
    }

    @Command(description = "Corrects what is available of an item, up or down.")
    void adjust(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "ITEM") String item,
            @Option(names = "--by", required = true, paramLabel = "DELTA", description = "Negative to write off.")
                    long delta,
            @Option(names = "--id", required = true, description = "Makes it safe to repeat.") String id,
            @Mixin Retention retention,
            @Mixin Consent consent) {
        consent.require("Change the stock of " + describe(name, item) + " by " + delta + "?");
        printFrom(
                name, shop -> Stream.of(resultRow(name, item, retention.on(shop).adjust(id, item, delta))));
    }

    @Command(description = "Sets an item's stock to what was counted, reserved units included.")
    void count(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "ITEM") String item,
            @Parameters(paramLabel = "COUNTED") long counted,
            @Option(names = "--id", required = true, description = "Makes it safe to repeat.") String id,
            @Mixin Retention retention,
            @Mixin Consent consent) {
        consent.require(
                "Set what is available and reserved of " + describe(name, item) + " to " + counted + " in all?");
        printFrom(
                name, shop -> Stream.of(resultRow(name, item, retention.on(shop).setOnHand(id, item, counted))));
    }

    @Command(description = "Takes an item off sale, and writes off what is available.")
    void retire(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "ITEM") String item,
            @Mixin Consent consent) {
        consent.require("Take " + describe(name, item) + " off sale, and write off its stock?");
        printFrom(name, shop -> Stream.of(resultRow(name, item, shop.retire(item))));
    }

    @Command(description = "Refunds an order, or with --id and --item a part of it.")
    void refund(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "ORDER") String id,
            @ArgGroup(exclusive = false) @Nullable Part part,
            @Mixin Retention retention,
            @Mixin Consent consent) {
        consent.require("Return " + (part == null ? "all" : part.quantities()) + " of order \"" + id + "\" to stock?");
        printFrom(name, shop -> {
            OrderResult result = part == null
                    ? retention.on(shop).refund(id)
                    : retention.on(shop).refundPart(part.id, id, part.quantities());
            return Stream.of(resultRow(name, id, result));
        });
    }

    @Command(description = "Has a reservation last for at least so long from now.")
    void extend(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "ORDER") String id,
            @Parameters(paramLabel = "TIME") Duration time) {
        printFrom(name, shop -> Stream.of(resultRow(name, id, shop.extend(id, time))));
    }

    @Command(name = "clear-cap", description = "Gives a buyer the whole cap for an item again.")
    void clearCap(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "BUYER") String buyer,
            @Parameters(paramLabel = "ITEM") String item,
            @Mixin Consent consent) {
        consent.require("Forget what \"" + buyer + "\" has bought of " + describe(name, item) + "?");
        printFrom(name, shop -> {
            long cleared = shop.clearBuyerCap(buyer, item);
            if (cleared == 0) {
                throw new Refusal("Nothing counts towards the cap of \"" + buyer + "\" for " + describe(name, item));
            }
            return Stream.of(row("cleared", cleared));
        });
    }

    @Command(description = "Shows an inventory's journal, oldest first, with a row for each item that an entry names.")
    void journal(@Parameters(paramLabel = "NAME") String name, @Mixin JournalReading.FromCursor reading) {
        printFrom(name, shop -> reading.entries(shop.journal()).flatMap(StockRows::entryRows));
    }

    @Command(description = "Shows an item's entries in the journal, newest first.")
    void statement(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "ITEM") String item,
            @Mixin JournalReading.Newest reading) {
        printFrom(
                name,
                shop -> reading.entries(shop.journal(), item)
                        .map(entry -> entryRow(entry, entry.change(item).orElseThrow())));
    }

    @Command(name = "enable-journal", description = "Turns an inventory's journal on, or changes its capacity.")
    void enableJournal(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "CAPACITY") long capacity,
            @Mixin Consent consent) {
        JournalSwitch journal = new JournalSwitch("inventory", name);
        consent.require(journal.askToEnable(capacity));
        printFrom(name, shop -> journal.enable(shop.journal(), capacity));
    }

    @Command(name = "disable-journal", description = "Turns an inventory's journal off, and deletes its entries.")
    void disableJournal(@Parameters(paramLabel = "NAME") String name, @Mixin Consent consent) {
        JournalSwitch journal = new JournalSwitch("inventory", name);
        consent.require(journal.askToDisable());
        printFrom(name, shop -> journal.disable(shop.journal()));
    }

    @Command(name = "accept-loss", description = "Lets an inventory that the server has rolled back take writes again.")
    void acceptLoss(@Parameters(paramLabel = "NAME") String name, @Mixin Consent consent) {
        consent.require(
                "Go on from the stock that inventory \"" + name + "\" has now, though some may have been sold?");
        printFrom(name, shop -> {
            if (!shop.acceptLoss()) {
                throw new Refusal("Inventory \"" + name + "\" was not refusing writes. Check the name and --prefix");
            }
            return Stream.of(row("accepted", true));
        });
    }

    private void printFrom(String name, Function<Inventory, Stream<Map<String, Object>>> job) {
        print(session -> job.apply(session.baton.inventory(name)));
    }
}
