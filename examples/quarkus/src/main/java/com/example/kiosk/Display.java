package com.example.kiosk;

import dev.baton.cdi.QueueListener;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;

/** Shows the parcel that the flash sale has shipped last. */
@ApplicationScoped
@Path("/display")
public class Display {
    record Notice(String order, String carrier) {}

    private volatile String text = "Nothing has been shipped yet";

    @QueueListener("notices")
    void show(Notice notice) {
        text = "Order " + notice.order() + " is on its way by " + notice.carrier();
    }

    @GET
    public String text() {
        return text;
    }
}
