package com.example.sale;

import dev.baton.Baton;
import dev.baton.counter.DistributedCounter;
import dev.baton.counter.Inventory;
import dev.baton.counter.Order;
import dev.baton.counter.OrderResult;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.WorkQueue;
import dev.baton.spring.Locked;
import dev.baton.spring.RateLimited;
import java.time.Duration;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The shop's HTTP interface. A client that gets no answer can repeat its request, on any instance. */
@RestController
class Checkout {
    private final Inventory shop;
    private final WorkQueue<String> parcels;
    private final DistributedCounter shipped;
    private final Duration timeToPay;

    Checkout(Baton baton, Inventory shop, @Value("${sale.time-to-pay}") Duration timeToPay) {
        this.shop = shop;
        this.timeToPay = timeToPay;
        parcels = baton.queue("parcels", PayloadCodec.utf8());
        shipped = baton.counter("shipped");
    }

    /** Sets a hat aside. It returns to the stock by itself unless it is paid for in time. */
    @PutMapping("/orders/{id}")
    @RateLimited(name = "orders", limits = "${sale.limit}", key = "#user")
    ResponseEntity<String> order(@PathVariable String id, @RequestParam String user) {
        return answer(shop.reserve(Order.of(id, user, SaleApplication.HAT, 1), timeToPay));
    }

    /** The message goes first, so a crash between the two calls cannot leave a sale that is never shipped. */
    @PostMapping("/orders/{id}/payment")
    ResponseEntity<String> pay(@PathVariable String id) {
        parcels.send(id);
        return answer(shop.confirm(id));
    }

    /** Fills the shelf up. Two such calls at once would both add what is missing. */
    @PutMapping("/stock/{wanted}")
    @Locked(key = "'shelf'", waitFor = "1s")
    long fillUp(@PathVariable long wanted) {
        long available = shop.stock(SaleApplication.HAT).orElseThrow().available();
        return available < wanted ? shop.restock(SaleApplication.HAT, wanted - available) : available;
    }

    @GetMapping("/stock")
    String stock() {
        Inventory.Stock stock = shop.stock(SaleApplication.HAT).orElseThrow();
        return "%s available, %s reserved, %s sold, %s shipped"
                .formatted(stock.available(), stock.reserved(), stock.sold(), shipped.get());
    }

    private static ResponseEntity<String> answer(OrderResult result) {
        boolean done =
                result.outcome() == OrderResult.Outcome.APPLIED || result.outcome() == OrderResult.Outcome.DUPLICATE;
        return ResponseEntity.status(done ? HttpStatus.OK : HttpStatus.CONFLICT)
                .body(result.state().map(Enum::name).orElse(result.outcome().name()));
    }
}
