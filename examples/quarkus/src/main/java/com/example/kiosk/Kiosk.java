package com.example.kiosk;

import dev.baton.Baton;
import dev.baton.cdi.BatonQueues;
import dev.baton.cdi.Locked;
import dev.baton.cdi.RateLimited;
import dev.baton.counter.Inventory;
import dev.baton.counter.Order;
import dev.baton.counter.OrderResult;
import dev.baton.queue.WorkQueue;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Response;
import java.time.Duration;

/** Sells from the same stock as the flash sale, which runs on Spring Boot. Its names are all that the two agree on. */
@Path("/")
public class Kiosk {
    private static final String HAT = "hat";

    private final Inventory shop;
    private final WorkQueue<String> parcels;

    Kiosk(Baton baton, BatonQueues queues) {
        shop = baton.inventory("shop");
        parcels = queues.queue("parcels", String.class);
    }

    /** A buyer has one limit, here and online. The message goes before the sale, so a crash cannot leave one unshipped. */
    @PUT
    @Path("/orders/{id}")
    @RateLimited(name = "orders", limits = "${sale.limit}", key = "{user}")
    public Response buy(@PathParam("id") String id, @QueryParam("user") String user) {
        OrderResult result = shop.reserve(Order.of(id, user, HAT, 1), Duration.ofMinutes(1));
        if (isDone(result)) {
            parcels.send(id);
            result = shop.confirm(id);
        }
        return Response.status(isDone(result) ? Response.Status.OK : Response.Status.CONFLICT)
                .entity(result.state().map(Enum::name).orElse(result.outcome().name()))
                .build();
    }

    /** Fills the shelf up. Two such calls at once would both add what is missing. */
    @PUT
    @Path("/stock/{wanted}")
    @Locked(key = "shelf", waitFor = "1s")
    public long fillUp(@PathParam("wanted") long wanted) {
        long available = shop.stock(HAT).map(Inventory.Stock::available).orElse(0L);
        return available < wanted ? shop.restock(HAT, wanted - available) : available;
    }

    private static boolean isDone(OrderResult result) {
        return result.outcome() == OrderResult.Outcome.APPLIED || result.outcome() == OrderResult.Outcome.DUPLICATE;
    }
}
