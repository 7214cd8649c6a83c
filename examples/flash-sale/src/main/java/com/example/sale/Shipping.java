package com.example.sale;

import static java.time.Duration.ofSeconds;

import dev.baton.Baton;
import dev.baton.counter.DistributedCounter;
import dev.baton.counter.Inventory;
import dev.baton.counter.OrderState;
import dev.baton.queue.Delivery;
import dev.baton.queue.WorkQueue;
import dev.baton.spring.BatonQueues;
import dev.baton.spring.QueueListener;
import org.springframework.stereotype.Component;

/** Ships each order that was sold, and tells the kiosk of the Quarkus example. */
@Component
class Shipping {
    record Notice(String order, String carrier) {}

    private final Inventory shop;
    private final DistributedCounter shipped;
    private final WorkQueue<Notice> notices;

    Shipping(Baton baton, BatonQueues queues, Inventory shop) {
        this.shop = shop;
        shipped = baton.counter("shipped");
        notices = queues.queue("notices", Notice.class);
    }

    @QueueListener(
            value = "parcels",
            concurrency = "4",
            visibilityTimeout = "${sale.shipping-timeout}",
            maxAttempts = "1000")
    void ship(Delivery<String> parcel) {
        OrderState state =
                shop.order(parcel.payload()).map(Inventory.OrderRecord::state).orElse(OrderState.CANCELLED);
        if (state == OrderState.RESERVED) {
            parcel.retryAfter(ofSeconds(1), "The payment is not confirmed yet");
        } else if (state == OrderState.SOLD) {
            shipped.addOnce(parcel.payload(), 1); // A message can come twice.
            notices.send(new Notice(parcel.payload(), "post"));
        }
    }
}
