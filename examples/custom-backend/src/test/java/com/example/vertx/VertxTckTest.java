package com.example.vertx;

import dev.baton.spi.BackendProvider;
import dev.baton.tck.BackendTck;

class VertxTckTest extends BackendTck {
    @Override
    protected BackendProvider provider() {
        return new VertxProvider();
    }
}
