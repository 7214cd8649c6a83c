package dev.baton.cli;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.baton.cli.Output.row;
import static dev.baton.cli.StockRows.entryRow;
import static dev.baton.cli.StockRows.orderRow;
import static dev.baton.cli.StockRows.resultRow;
import static dev.baton.cli.StockRows.stockRow;
import static dev.baton.console.operator.stock.StockOperations.describe;
import static dev.baton.internal.Checks.MOST_ITEMS;
import static java.util.stream.Collectors.toMap;

import com.google.common.primitives.Longs;
import dev.baton.console.operator.stock.StockOperations;
import dev.baton.core.store.ObjectKind;
import dev.baton.counter.Inventory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
            "  baton stock reservations shop --item hat",
            "  baton stock order shop order-17",
            "  baton stock adjust shop hat --by -3 --id breakage-4",
            "  baton stock refund shop order-17 --id return-2 --item hat=1",
            "  baton stock statement shop hat --since 2h"
        })
final class StockCommand extends JournaledCommand {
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
                description =
                        "How long the id, and a refunded or cancelled order, are kept. Give your application's. Default: 7d.")
        @Nullable
        Duration time;

        Optional<Duration> given() {
            return Optional.ofNullable(time);
        }
    }

    StockCommand() {
        super(ObjectKind.INVENTORY);
    }

    @Override
    StockOperations operations(Session session) {
        return session.operator.stock();
    }

    @Command(description = "Lists the items of an inventory, or of all.")
    void list(@Parameters(paramLabel = "NAME", arity = "0..1") @Nullable String given, @Mixin NameSearch search) {
        print(session -> names(session, given).flatMap(name -> {
            warnOfLoss(session, name);
            return Pages.<Inventory.Item>all(cursor -> operations(session).items(name, search.text, cursor, MOST_ITEMS))
                    .collect(toMap(Inventory.Item::name, item -> item, (earlier, later) -> later, TreeMap::new))
                    .values()
                    .stream()
                    .map(item -> stockRow(name, item));
        }));
    }

    @Command(description = "Shows an item's quantities.")
    void show(@Parameters(paramLabel = "NAME") String name, @Parameters(paramLabel = "ITEM") String item) {
        print(session -> {
            warnOfLoss(session, name);
            return Stream.of(stockRow(name, operations(session).item(name, item)));
        });
    }

    @Command(description = "Shows an order.")
    void order(@Parameters(paramLabel = "NAME") String name, @Parameters(paramLabel = "ID") String id) {
        printRow(stock -> orderRow(stock.order(name, id)));
    }

    @Command(description = "Lists an inventory's reservations, the next to lapse first.")
    void reservations(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--item", description = "Only those with this item.") @Nullable String item,
            @Option(names = "--buyer", description = "Only this buyer's.") @Nullable String buyer) {
        print(session -> Pages.<Inventory.OrderRecord>all(cursor -> operations(session)
                        .reservations(name, Optional.ofNullable(item), Optional.ofNullable(buyer), cursor, MOST_ITEMS))
                .map(StockRows::orderRow));
    }

    @Command(description = "Cancels a reservation, so that its stock is available again.")
    void cancel(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "ORDER") String id,
            @Mixin Retention retention,
            @Mixin Consent consent) {
        consent.require("Cancel order \"" + id + "\", so that it can no longer be confirmed?");
        printRow(stock -> resultRow(stock.cancel(name, id, retention.given())));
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
        printRow(stock -> resultRow(stock.adjust(name, item, delta, id, retention.given())));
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
        printRow(stock -> resultRow(stock.count(name, item, counted, id, retention.given())));
    }

    @Command(description = "Takes an item off sale, and writes off what is available.")
    void retire(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "ITEM") String item,
            @Mixin Consent consent) {
        consent.require("Take " + describe(name, item) + " off sale, and write off its stock?");
        printRow(stock -> resultRow(stock.retire(name, item)));
    }

    @Command(description = "Refunds an order, or with --id and --item a part of it.")
    void refund(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "ORDER") String id,
            @ArgGroup(exclusive = false) @Nullable Part part,
            @Mixin Retention retention,
            @Mixin Consent consent) {
        consent.require("Return " + (part == null ? "all" : part.quantities()) + " of order \"" + id + "\" to stock?");
        printRow(stock -> resultRow(
                part == null
                        ? stock.refund(name, id, retention.given())
                        : stock.refundPart(name, id, part.quantities(), part.id, retention.given())));
    }

    @Command(description = "Has a reservation last for at least so long from now.")
    void extend(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "ORDER") String id,
            @Parameters(paramLabel = "TIME") Duration time) {
        printRow(stock -> resultRow(stock.extend(name, id, time)));
    }

    @Command(name = "clear-cap", description = "Gives a buyer the whole cap for an item again.")
    void clearCap(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "BUYER") String buyer,
            @Parameters(paramLabel = "ITEM") String item,
            @Mixin Consent consent) {
        consent.require("Forget what \"" + buyer + "\" has bought of " + describe(name, item) + "?");
        printRow(stock -> row("cleared", stock.clearCap(name, buyer, item)));
    }

    @Command(description = "Shows an inventory's journal, oldest first, with a row for each item that an entry names.")
    void journal(@Parameters(paramLabel = "NAME") String name, @Mixin JournalReading.FromCursor reading) {
        print(session -> reading.entries(operations(session), name).flatMap(StockRows::entryRows));
    }

    @Command(description = "Shows the journal's entries for an item, or for all, newest first.")
    void statement(
            @Parameters(index = "0", paramLabel = "NAME") String name,
            @Parameters(index = "1", paramLabel = "ITEM", arity = "0..1") @Nullable String item,
            @Mixin JournalReading.Newest reading) {
        print(session -> reading.entries(operations(session), name, item)
                .flatMap(entry -> item == null
                        ? StockRows.entryRows(entry)
                        : entry.change(item).map(change -> entryRow(entry, change)).stream()));
    }

    private void printRow(Function<StockOperations, Map<String, Object>> job) {
        print(session -> Stream.of(job.apply(operations(session))));
    }
}
