package dev.baton.tck.counter;

import static dev.baton.spi.Endpoint.Topology.CLUSTER;
import static dev.baton.spi.Endpoint.Topology.STANDALONE;
import static dev.baton.tck.call.Calls.many;
import static dev.baton.tck.call.Calls.outcomes;
import static dev.baton.tck.counter.Stocks.HAT;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.Page;
import dev.baton.counter.Inventory;
import dev.baton.counter.Order;
import dev.baton.tck.fault.Aim;
import dev.baton.tck.fault.Fault;
import dev.baton.tck.fault.Link;
import dev.baton.tck.stage.Rule;
import dev.baton.tck.stage.Stage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** The rules for listing an inventory's items and reservations. */
public final class StockListingRules {
    @Rule(
            id = "STOCK-18",
            on = {STANDALONE, CLUSTER},
            text = "Pages of items keep to their size, and show every item that is on sale throughout, while others are"
                    + " added. Lapsed stock has returned in them.")
    public void listsItems(Stage stage) {
        // Redis keeps a small hash in another form than a large one, and gives it whole.
        for (int count : new int[] {12, 600}) {
            Inventory shop = stage.client().inventory("shop" + count);
            assertThat(shop.items(1).next()).isEmpty();
            List<String> names =
                    IntStream.range(0, count).mapToObj(i -> "é. " + i).toList();
            many(count, i -> shop.async().restock(names.get(i), 3));
            shop.reserve(Order.of("o", "ann", names.get(0), 1), ofMillis(1));
            stage.pass(ofMillis(5));

            int max = count / 4;
            Set<String> listed = new HashSet<>();
            Page<Inventory.Item> page = shop.items(max);
            for (int pages = 1; ; pages++) {
                assertThat(page.items()).hasSizeLessThanOrEqualTo(max);
                assertThat(page.items())
                        .allSatisfy(item -> assertThat(item.available()).isEqualTo(3));
                page.items().forEach(item -> listed.add(item.name()));
                if (page.next().isEmpty()) {
                    break;
                }
                assertThat(pages).isLessThan(50);
                shop.restock("added " + pages, 3);
                page = shop.items(page.next().orElseThrow(), max);
            }
            assertThat(listed).containsAll(names);
        }
        Inventory shop = stage.client().inventory("shop");
        assertThatIllegalArgumentException().isThrownBy(() -> shop.items(251));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> shop.items("page 2", 1))
                .withMessageContaining("not a cursor");
    }

    @Rule(
            id = "STOCK-19",
            on = {STANDALONE, CLUSTER},
            text =
                    "Pages of reservations show each that stays open exactly once, the soonest to lapse first, even if many"
                            + " lapse at one time and those already listed are closed meanwhile.")
    public void listsReservations(Stage stage) {
        Link link = stage.link();
        Inventory shop = link.client().inventory("shop");
        shop.restock(HAT, 100);
        shop.reserve(Order.of("lapsed", "ann", HAT, 1), ofMillis(1));
        List<String> ids = IntStream.range(0, 40)
                .mapToObj(i -> List.of("a", "B", "é", "_").get(i % 4) + i)
                .toList();
        // They gather behind the first, and then get the same time in one batch.
        Fault first = link.holdReply(Aim.script("inventory/write"));
        var placed = ids.stream()
                .map(id -> shop.async().reserve(Order.of(id, "ann", HAT, 1), ofHours(2)))
                .toList();
        first.release();
        outcomes(placed);
        shop.reserve(Order.of("soonest", "ann", HAT, 1), ofHours(1));
        stage.pass(ofMillis(5));

        Page<Inventory.OrderRecord> page = shop.reservations(7);
        List<Inventory.OrderRecord> listed = new ArrayList<>(page.items());
        for (int pages = 1; page.next().isPresent(); pages++) {
            assertThat(page.items()).hasSize(7);
            assertThat(pages).isLessThan(6);
            if (pages % 2 == 0) {
                page.items().forEach(open -> shop.cancel(open.order().id()));
            }
            page = shop.reservations(page.next().orElseThrow(), 7);
            listed.addAll(page.items());
        }
        assertThat(listed).extracting(Inventory.OrderRecord::time).isSorted();
        assertThat(listed)
                .extracting(open -> open.order().id())
                .startsWith("soonest")
                .hasSize(ids.size() + 1)
                .containsAll(ids);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> shop.reservations("17", 1))
                .withMessageContaining("not a cursor");
    }
}
