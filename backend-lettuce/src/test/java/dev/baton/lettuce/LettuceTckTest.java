package dev.baton.lettuce;

import dev.baton.spi.BackendProvider;
import dev.baton.tck.BackendTck;

class LettuceTckTest extends BackendTck {
    @Override
    protected BackendProvider provider() {
        return new LettuceBackendProvider();
    }
}
